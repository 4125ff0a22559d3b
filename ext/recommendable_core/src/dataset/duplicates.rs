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

pub struct Merged {
    pub score: f64,
    /// Whether the score would change if another of the rows were the last.
    pub is_undecided: bool,
}

impl Duplicates {
    /// The score of a pair whose `rows` are in order of arrival.
    pub(crate) fn merge(self, rows: &[Timed]) -> Merged {
        let by_time = matches!(self, Self::Last | Self::Latest);
        let latest = rows.iter().map(|row| row.time).fold(f64::NEG_INFINITY, f64::max);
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
            // Amounts that cancel out leave a rounding error, which must not pass for a like.
            Self::Sum if sum.abs() < 1e-12 * most.min(-least) => 0.0,
            Self::Sum => sum,
            Self::Max => most,
            Self::Latest | Self::Mean => (sum / scores.len() as f64).clamp(least, most),
        };
        Merged { score, is_undecided: by_time && rows.iter().any(|row| row.score != last) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_that_differ_are_undecided_where_the_last_counts() {
        let rows = [(5.0, 2.0), (1.0, 2.0), (1.0, 1.0)].map(|(score, time)| Timed { score, time });
        assert_eq!(Duplicates::Last.merge(&rows).score, 1.0);
        assert_eq!(Duplicates::Latest.merge(&rows).score, 3.0);
        assert!(Duplicates::Latest.merge(&rows).is_undecided);
        assert!(!Duplicates::Latest.merge(&rows[1..]).is_undecided);
        assert!(!Duplicates::Sum.merge(&rows).is_undecided);
    }
}
