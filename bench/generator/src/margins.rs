//! How many ratings each user and item should have, and the weights that bring that about.

pub const GROUPS: usize = 20;
/// How much likelier a user is to pick an item of their own group.
pub const BOOST: f64 = 8.0;

pub struct Shape {
    pub name: &'static str,
    pub ratings: usize,
    pub users: Margin,
    pub items: Margin,
}

/// A number of records, and their ratings at the least, the median, the 90th and 99th percentiles and the most.
pub struct Margin(usize, [f64; 5]);

#[rustfmt::skip]
pub const SHAPES: [Shape; 7] = [
    Shape { name: "1m", ratings: 1_000_209,
            users: Margin(6_040, [20., 96., 400., 900., 2_314.]),
            items: Margin(3_706, [1., 124., 730., 1_780., 3_428.]) },
    Shape { name: "5m", ratings: 5_000_000,
            users: Margin(35_000, [20., 70., 330., 1_050., 5_000.]),
            items: Margin(10_000, [1., 70., 1_150., 7_000., 17_500.]) },
    Shape { name: "10m", ratings: 10_000_000,
            users: Margin(70_000, [20., 70., 330., 1_050., 7_000.]),
            items: Margin(10_000, [1., 140., 2_300., 14_000., 35_000.]) },
    Shape { name: "20m", ratings: 20_000_263,
            users: Margin(138_493, [20., 68., 334., 1_113., 9_254.]),
            items: Margin(26_744, [1., 18., 1_306., 14_396., 67_310.]) },
    Shape { name: "netflix", ratings: 100_480_507,
            users: Margin(480_189, [1., 96., 541., 1_390., 17_653.]),
            items: Margin(17_770, [3., 561., 12_298., 97_165., 232_944.]) },
    Shape { name: "shop", ratings: 10_000_000,
            users: Margin(1_000_000, [1., 7., 21., 54., 600.]),
            items: Margin(200_000, [1., 19., 76., 520., 15_000.]) },
    Shape { name: "small_shop", ratings: 5_000_000,
            users: Margin(500_000, [1., 7., 21., 54., 600.]),
            items: Margin(100_000, [1., 19., 76., 520., 10_000.]) },
];

impl Margin {
    /// A count for each record, ascending. Between percentiles the log of the count runs along the logit of the
    /// rank, bent by just enough to reach `total`.
    pub fn counts(&self, total: usize) -> Vec<f64> {
        let Self(records, counts) = *self;
        let logit = |share: f64| (share / (1.0 - share)).ln();
        let edge = 0.5 / records as f64;
        let knots = [edge, 0.5, 0.9, 0.99, 1.0 - edge].map(logit);
        let curve = |bend: f64| {
            (0..records).map(move |rank| {
                let place = logit((rank as f64 + 0.5) / records as f64);
                let span = knots[1..4].partition_point(|&knot| knot < place);
                let along = ((place - knots[span]) / (knots[span + 1] - knots[span])).clamp(0.0, 1.0);
                counts[span] * (counts[span + 1] / counts[span]).powf(along.powf(bend.recip()))
            })
        };
        curve(solve(total as f64, |bend| curve(bend).map(f64::round).sum())).collect()
    }
}

/// Weights under which picking without repeats gives the items their `item_counts`. A user who makes t draws has an
/// item of weight w with probability 1 − e^(−tw); t and w are fitted in turn, on bands of like users and items.
pub fn item_weights(user_counts: &[f64], item_counts: &[f64]) -> Vec<f64> {
    let chance = |rate: f64| 1.0 - ((GROUPS - 1) as f64 * (-rate).exp() + (-rate * BOOST).exp()) / GROUPS as f64;
    let (users, items) = (bands(user_counts), bands(item_counts));
    let fit = |own: &[&[f64]], others: &[&[f64]], rates: &[f64]| -> Vec<f64> {
        let expected =
            |rate: f64| others.iter().zip(rates).map(|(band, other)| band.len() as f64 * chance(rate * other)).sum();
        own.iter().map(|band| solve(band.iter().sum::<f64>() / band.len() as f64, expected)).collect()
    };
    let mut weights = vec![1e-3; items.len()];
    for _ in 0..10 {
        weights = fit(&items, &users, &fit(&users, &items, &weights));
    }
    items.iter().zip(weights).flat_map(|(band, weight)| std::iter::repeat_n(weight, band.len())).collect()
}

/// Runs of ascending counts that lie within about 3% of each other.
fn bands(counts: &[f64]) -> Vec<&[f64]> {
    counts.chunk_by(|a, b| (a.ln() * 32.0).floor() == (b.ln() * 32.0).floor()).collect()
}

/// Where an increasing function reaches `target`, by bisection.
fn solve(target: f64, function: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (1e-9_f64, 1e9);
    for _ in 0..30 {
        let middle = (low * high).sqrt();
        if function(middle) < target { low = middle } else { high = middle }
    }
    low
}
