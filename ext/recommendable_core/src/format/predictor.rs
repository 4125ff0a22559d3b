//! A predictor as it is stored.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::parts::{StoredFactors, StoredKeys, StoredScale};
use crate::prediction::{Predictor, Prior, Standard};

#[derive(Serialize, Deserialize)]
pub struct StoredPredictor<'a> {
    pub keys: StoredKeys<'a>,
    pub rows: Cow<'a, [u32]>,
    pub items: StoredFactors<'a>,
    pub prior: StoredPrior,
    pub standard: StoredStandard,
    pub scale: StoredScale,
}

#[derive(Serialize, Deserialize)]
pub struct StoredPrior {
    strength: f32,
    typical_user: Option<f32>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredStandard {
    mean: f64,
    deviation: f64,
    range: Option<(f64, f64)>,
}

impl<'a> From<&'a Predictor> for StoredPredictor<'a> {
    fn from(predictor: &'a Predictor) -> Self {
        let Prior { strength, typical_user } = predictor.prior;
        let Standard { mean, deviation, range } = predictor.standard;
        Self {
            keys: predictor.items().into(),
            rows: Cow::Borrowed(&predictor.rows),
            items: (&predictor.items).into(),
            prior: StoredPrior { strength, typical_user },
            standard: StoredStandard { mean, deviation, range },
            scale: predictor.scale.into(),
        }
    }
}

impl From<StoredPredictor<'_>> for Predictor {
    fn from(stored: StoredPredictor<'_>) -> Self {
        let StoredPrior { strength, typical_user } = stored.prior;
        let StoredStandard { mean, deviation, range } = stored.standard;
        Self {
            keys: stored.keys.into(),
            rows: stored.rows.into_owned(),
            items: stored.items.into(),
            prior: Prior { strength, typical_user },
            standard: Standard { mean, deviation, range },
            scale: stored.scale.into(),
        }
    }
}
