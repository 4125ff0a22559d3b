//! When each rating was made. Users come in visits, items rise and fade, and a visit goes from some items on to others.

use rand::prelude::*;
use rand_distr::StandardNormal;

/// The first second of 2025, and a year of them.
const START: f64 = 1_735_689_600.0;
const YEAR: f64 = 365.0 * 86_400.0;
const RATINGS_A_VISIT: usize = 5;
const SECONDS_A_RATING: u32 = 60;

pub struct Life {
    /// When the item is most in demand and for how long, as shares of the year.
    peak: f64,
    spread: f64,
    /// How late in a visit it tends to come.
    stage: f64,
}

impl Life {
    pub fn new(random: &mut impl Rng) -> Self {
        Self { peak: random.random(), spread: random.random_range(0.03..0.5), stage: random.random() }
    }
}

/// The second of each of one user's ratings, given the lives of their items.
pub fn of_user(lives: &[&Life], random: &mut impl Rng) -> Vec<u32> {
    let mut visits: Vec<f64> = (0..lives.len().div_ceil(RATINGS_A_VISIT)).map(|_| random.random()).collect();
    visits.sort_by(f64::total_cmp);

    let mut place = |life: &Life| {
        let wish = (life.peak + life.spread * random.sample::<f64, _>(StandardNormal)).rem_euclid(1.0);
        let visit = visits.partition_point(|&visit| visit < wish).min(visits.len() - 1);
        (visit, life.stage + 0.2 * random.random::<f64>())
    };
    let mut placed: Vec<_> = lives.iter().map(|life| place(life)).zip(0..).collect();
    placed.sort_by(|(a, _), (b, _)| a.partial_cmp(b).expect("no number is NaN"));

    let mut seconds = vec![0; lives.len()];
    for ratings in placed.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
        for (step, &((visit, _), rating)) in (0..).zip(ratings) {
            seconds[rating] = (START + YEAR * visits[visit]) as u32 + step * SECONDS_A_RATING;
        }
    }
    seconds
}
