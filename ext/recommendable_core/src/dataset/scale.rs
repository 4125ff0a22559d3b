//! What a score says: how much its user wants more of the same.
//!
//! Similar lists, popularity and every model read scores through one `Scale`, which `scale_inference` finds from the data.

/// Similar lists compare weights in steps of a sixth. Stars and half stars fall on them, and they suit integer lanes.
pub const STEPS: f64 = 6.0;
/// Dislikes count for little, since people pick what they expect to like: a miss is still near their taste.
pub const DISLIKE: f64 = 0.15;
/// The weight of an item that was picked up but not rated: that of 4 stars.
pub const UNRATED: f64 = 2.0 / 3.0;
/// An amount counts as no more than so many typical ones.
pub const LARGEST_RATIO: f64 = 1e9;

/// A score this far up a scale, 2 of 5 stars, is neither for nor against.
const NEUTRAL: f64 = 0.25;
/// A score this far up, 3.5 of 5 stars, is a like.
const LIKED: f64 = 0.625;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    Opinions(Opinions),
    Amounts {
        typical: f64,
    },
    /// Amounts that fade with age. A `typical` one is fresh, and smaller ones count in proportion.
    Faded {
        typical: f64,
    },
    /// Every rating counts 1, whatever its score.
    Picks,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opinions {
    pub low: f64,
    pub high: f64,
    /// Scores above this are for their item, and those below are against it.
    pub neutral: f64,
    /// The least score that is a clear like.
    pub liked: f64,
    /// The least and the greatest of the scores that mean "picked, but not rated".
    pub unrated: Option<(f64, f64)>,
}

impl Opinions {
    pub(crate) fn between(low: f64, high: f64, unrated: Option<(f64, f64)>) -> Self {
        let signed = low < 0.0 && high > 0.0;
        let neutral = if signed { 0.0 } else { low + (high - low) * NEUTRAL };
        Self { low, high, neutral, liked: low + (high - low) * LIKED, unrated }
    }

    fn weight(&self, score: f64) -> f64 {
        if self.neutral == self.high {
            return 1.0;
        }
        let weight = ((score - self.neutral) / (self.high - self.neutral)).clamp(-1.0, 1.0);
        if weight < 0.0 { weight * DISLIKE } else { weight }
    }
}

impl Scale {
    /// 1 for the best opinion or a typical amount, and below 0 for a dislike.
    #[inline]
    pub fn weight(&self, score: f64) -> f64 {
        match *self {
            _ if self.is_unrated(score) => UNRATED,
            Self::Opinions(opinions) => opinions.weight(score),
            Self::Faded { typical } if score < typical => score.max(0.0) / typical,
            Self::Amounts { typical } | Self::Faded { typical } if score == typical => 1.0,
            Self::Amounts { typical } | Self::Faded { typical } => {
                (1.0 + (score / typical).clamp(0.0, LARGEST_RATIO)).log2().sqrt()
            }
            Self::Picks => 1.0,
        }
    }

    /// Whether an event with a `score` speaks for its item. It does not if the `rating` that it is part of took it back.
    #[inline]
    pub fn is_pick(&self, score: f64, rating: impl FnOnce() -> Option<f64>) -> bool {
        self.weight(score) > 0.0 && rating().is_some_and(|rating| rating == score || self.weight(rating) > 0.0)
    }

    /// The weight in whole `STEPS`, which is 0 for anything but a like.
    #[inline]
    pub fn steps(&self, score: f64) -> u8 {
        let weight = self.weight(score);
        let steps = match self {
            Self::Faded { .. } if weight < 1.0 => (STEPS * self.freshness(score)).round(),
            // A weight halfway between two steps goes up, whatever its rounding error.
            _ if weight > 0.0 => (STEPS * weight + 1e-9).round().max(1.0),
            _ => 0.0,
        };
        steps as u8
    }

    /// What a like is multiplied by for its age. It is a root, so that the product of two fades as each does.
    #[inline]
    pub fn freshness(&self, score: f64) -> f64 {
        if matches!(self, Self::Faded { .. }) { self.weight(score).min(1.0).sqrt() } else { 1.0 }
    }

    /// A score of weight 1.
    pub fn full_score(&self) -> f64 {
        match *self {
            Self::Opinions(opinions) => opinions.high,
            Self::Amounts { typical } | Self::Faded { typical } => typical,
            Self::Picks => 1.0,
        }
    }

    pub fn is_liked(&self, score: f64) -> bool {
        match self {
            Self::Opinions(opinions) => score >= opinions.liked,
            _ => score > 0.0,
        }
    }

    #[inline]
    pub fn is_unrated(&self, score: f64) -> bool {
        matches!(self, Self::Opinions(Opinions { unrated: Some((least, most)), .. }) if (least..=most).contains(&&score))
    }

    /// The nearest score that is on the scale.
    #[inline]
    pub fn clamp(&self, score: f64) -> f64 {
        match self {
            Self::Opinions(opinions) => score.clamp(opinions.low, opinions.high),
            _ => score,
        }
    }
}
