//! A scale as it is stored. Variants are stored by position, so new ones go last.

use serde::{Deserialize, Serialize};

use super::Opinions;

#[derive(Serialize, Deserialize)]
pub enum Scale {
    OpinionsOfFormat1 { low: f64, high: f64, zero_is_unrated: bool },
    Amounts { typical: f64 },
    Opinions(Opinions),
    Faded { typical: f64 },
    Picks,
}

impl From<Scale> for super::Scale {
    fn from(stored: Scale) -> Self {
        match stored {
            Scale::OpinionsOfFormat1 { low, high, zero_is_unrated } => {
                Self::Opinions(Opinions::between(low, high, zero_is_unrated.then_some((0.0, 0.0))))
            }
            Scale::Amounts { typical } => Self::Amounts { typical },
            Scale::Opinions(opinions) => Self::Opinions(opinions),
            Scale::Faded { typical } => Self::Faded { typical },
            Scale::Picks => Self::Picks,
        }
    }
}

impl From<super::Scale> for Scale {
    fn from(scale: super::Scale) -> Self {
        match scale {
            super::Scale::Amounts { typical } => Self::Amounts { typical },
            super::Scale::Opinions(opinions) => Self::Opinions(opinions),
            super::Scale::Faded { typical } => Self::Faded { typical },
            super::Scale::Picks => Self::Picks,
        }
    }
}
