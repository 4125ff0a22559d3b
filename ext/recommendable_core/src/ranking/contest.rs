//! How ways of scoring did on the same users, and whether one is clearly better than another.

use rayon::prelude::*;

use crate::{Progress, Result};

/// The mean nDCG@10 of the lists that were chosen, and of three others on the same cases.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scorecard {
    pub users: usize,
    pub ndcg: f64,
    /// With no regard to order, trends or repeats.
    pub timeless: f64,
    pub trending: f64,
    pub popular: f64,
}

/// Each user's mean gain over their cases. One user's cases are not independent, so users are what is counted.
#[derive(Clone)]
pub struct Gains {
    by_user: Vec<f64>,
}

impl Gains {
    pub fn of<C: Sync>(users: &[Vec<C>], gain: impl Fn(&C) -> Result<f64> + Sync, progress: &Progress) -> Result<Self> {
        Ok(Self::each(users, |case| Ok(vec![gain(case)?]), progress)?.remove(0))
    }

    /// For several ways at once, where `gains` gives one for each. There must be a user, and each must have a case.
    pub fn each<C: Sync>(
        users: &[Vec<C>],
        gains: impl Fn(&C) -> Result<Vec<f64>> + Sync,
        progress: &Progress,
    ) -> Result<Vec<Self>> {
        let of_user = |cases: &Vec<C>| {
            progress.check()?;
            cases.iter().map(&gains).collect::<Result<Vec<_>>>()
        };
        let by_case = users.par_iter().map(of_user).collect::<Result<Vec<_>>>()?;
        let way = |way: usize| {
            let by_user = by_case.iter().map(|cases| mean(cases.iter().map(|gains| gains[way])));
            Self { by_user: by_user.collect() }
        };
        Ok((0..by_case[0][0].len()).map(way).collect())
    }

    pub fn mean(&self) -> f64 {
        mean(self.by_user.iter().copied())
    }

    /// Whether the lead is over one standard error. The test is paired, so what all ways get right or wrong alike adds no doubt.
    pub fn clearly_beat(&self, other: &Self) -> bool {
        let leads = || self.by_user.iter().zip(&other.by_user).map(|(own, other)| own - other);
        let lead = mean(leads());
        let variance = mean(leads().map(|each| (each - lead).powi(2)));
        lead > (variance / self.by_user.len() as f64).sqrt()
    }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.fold(0.0, |sum, value| sum + value) / count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_steady_lead_is_clear_and_a_larger_lucky_one_is_not() {
        let gains = |gain: fn(f64) -> f64| Gains { by_user: (0..100).map(|user| gain(f64::from(user))).collect() };
        let usual = gains(|user| user / 200.0);
        assert!(gains(|user| user / 200.0 + 0.001).clearly_beat(&usual));
        assert!(!gains(|user| user / 200.0 + if user % 2.0 == 0.0 { 0.22 } else { -0.2 }).clearly_beat(&usual));
        assert!(!usual.clearly_beat(&usual));
    }
}
