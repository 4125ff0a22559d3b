//! How far vectors are held toward zero.

use super::entries::{FACTORS, ITEM_BIAS, USER_BIAS, WIDTH};
use crate::algebra::least_squares::{Problem, Terms};

/// A bias is shrunk as if by this many ratings at the mean.
const BIAS_PRIOR: f32 = 5.0;

/// The regularization of users, if it has the ratings of a typical one, or else of items.
pub struct Prior {
    pub strength: f32,
    pub typical_user: Option<f32>,
}

impl Problem for Prior {
    #[inline(always)]
    fn terms(&self, score: f32) -> Terms {
        Terms { weight: 1.0, pull: score }
    }

    #[inline(always)]
    fn base(&self) -> &[f32] {
        &[]
    }

    fn regularize(&self, ratings: usize, diagonal: &mut [f32], preconditioner: &mut [f32]) {
        let ratings = ratings.max(1) as f32;
        let (bias, learned, strength) = match self.typical_user {
            Some(typical) => (USER_BIAS, FACTORS.start..WIDTH, self.strength * (ratings / typical).powf(0.3)),
            None => (ITEM_BIAS, FACTORS, self.strength),
        };
        diagonal[bias] = BIAS_PRIOR;
        preconditioner[bias] = (BIAS_PRIOR + ratings).recip();
        diagonal[learned.clone()].fill(strength);
        // A rating adds about this much to a factor's diagonal.
        preconditioner[learned].fill((strength + 0.02 * ratings).recip());
    }
}
