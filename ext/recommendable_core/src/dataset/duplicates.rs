//! What several rows for one pair of user and item come to.

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Duplicates {
    /// The latest by time, and then the last to arrive.
    Last,
    /// The latest by time, and the mean of those that tie: for rows that arrive in no particular order.
    Latest,
    Sum,
    Max,
    Mean,
}

/// A row's score and its time, which is −∞ where unknown.
#[derive(Clone, Copy)]
pub struct Timed {
    pub score: f64,
    pub time: f64,
}

impl Timed {
    pub fn new(score: f64, time: Option<f64>) -> Self {
        Self { score, time: time.unwrap_or(f64::NEG_INFINITY) }
    }
}

pub struct Merged {
    pub score: f64,
    /// Whether a later time on one of the rows would have changed the score.
    pub is_undecided: bool,
}

impl Duplicates {
    /// The score of a pair whose `rows` are in order of arrival.
    pub(crate) fn merge(self, rows: &[Timed]) -> Merged {
        let by_time = matches!(self, Self::Last | Self::Latest);
        let latest = latest_time(rows);
        let mut scores: Vec<_> =
            rows.iter().filter(|row| !by_time || row.time == latest).map(|row| row.score).collect();
        let last = scores[scores.len() - 1];

        // Sorted, so that rounding does not depend on the order of arrival.
        scores.sort_by(f64::total_cmp);
        let least = scores[0];
        let most = scores[scores.len() - 1];
        let sum = scores.iter().sum::<f64>();
        let score = match self {
            Self::Last => last,
            Self::Sum => sum,
            Self::Max => most,
            Self::Latest | Self::Mean => (sum / scores.len() as f64).clamp(least, most),
        };
        Merged { score, is_undecided: by_time && least < most }
    }
}

pub fn latest_time(rows: &[Timed]) -> f64 {
    rows.iter().map(|row| row.time).fold(f64::NEG_INFINITY, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_that_tie_on_time_are_undecided() {
        let rows = [Timed::new(5.0, Some(2.0)), Timed::new(1.0, Some(2.0)), Timed::new(9.0, Some(1.0))];
        assert_eq!(Duplicates::Last.merge(&rows).score, 1.0);
        assert_eq!(Duplicates::Latest.merge(&rows).score, 3.0);
        assert!(Duplicates::Latest.merge(&rows).is_undecided);
        assert!(!Duplicates::Latest.merge(&rows[1..]).is_undecided);
        assert!(!Duplicates::Sum.merge(&rows).is_undecided);
    }
}
