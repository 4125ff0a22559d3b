//! What the size of a time says about its unit, and so about where one visit ends.

/// A pause of over an hour ends a visit.
const PAUSE_SECONDS: f64 = 3600.0;
/// So many seconds had passed by 1973. Smaller times are positions, days or the like.
const LEAST_SECONDS: f64 = 1e8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clock {
    /// How many of its units make a second. It is 0 where times only count, and then each is a visit of its own.
    pub units_a_second: f64,
}

impl Clock {
    /// Seconds, milliseconds, microseconds or nanoseconds since 1970, whichever makes `time` a date of our age.
    pub fn showing(time: f64) -> Self {
        let units = [1e9, 1e6, 1e3, 1.0].into_iter().find(|units| time >= LEAST_SECONDS * units);
        Self { units_a_second: units.unwrap_or(0.0) }
    }

    #[inline]
    pub fn same_visit(self, time: f64, other: f64) -> bool {
        time == other || (time - other).abs() <= PAUSE_SECONDS * self.units_a_second
    }

    pub fn seconds(self, span: f64) -> Option<f64> {
        (self.units_a_second > 0.0).then(|| span / self.units_a_second)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_hour_is_one_visit_in_any_unit_but_a_count() {
        for units in [1.0, 1e3, 1e6, 1e9] {
            let now = 1.8e9 * units;
            assert!(Clock::showing(now).same_visit(now, now - 3500.0 * units));
            assert!(!Clock::showing(now).same_visit(now, now - 3700.0 * units));
        }
        assert!(Clock::showing(20_270_104.0).same_visit(7.0, 7.0));
        assert!(!Clock::showing(20_270_104.0).same_visit(7.0, 8.0));
    }
}
