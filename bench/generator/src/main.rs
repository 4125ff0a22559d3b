//! Prints `user,item,stars` lines in random order: `generator SHAPE SEED`. With `timed` after those, it prints the same
//! ratings in order of time, each with its second.
//!
//! Users and items each belong to one of a few taste groups. A user is more likely to rate the items of their own
//! group, and rates them higher.

mod margins;
mod times;

use std::io::{BufWriter, Write, stdout};

use margins::{BOOST, GROUPS, SHAPES};
use rand::prelude::*;
use rand_distr::StandardNormal;
use rand_distr::weighted::WeightedAliasIndex;
use rand_pcg::Pcg64Mcg;
use times::Life;

/// The share of ratings at or below 1, 2, 3 and 4 stars in the Netflix Prize's data.
const STARS_UP_TO: [f64; 4] = [0.046, 0.147, 0.434, 0.770];

fn main() -> std::io::Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let shape = SHAPES.iter().find(|shape| arguments.first().is_some_and(|name| name == shape.name));
    let (Some(shape), Some(Ok(seed))) = (shape, arguments.get(1).map(|seed| seed.parse())) else {
        eprintln!("usage: generator {} SEED [timed]", SHAPES.map(|shape| shape.name).join("|"));
        std::process::exit(2);
    };
    let random = &mut Pcg64Mcg::seed_from_u64(seed);

    let user_counts = shape.users.counts(shape.ratings);
    let weights = margins::item_weights(&user_counts, &shape.items.counts(shape.ratings));
    let (users, items) = (records(user_counts.len(), random), records(weights.len(), random));
    let pickers: Vec<_> = (0..GROUPS)
        .map(|group| {
            let boosted =
                weights.iter().zip(&items).map(|(weight, item)| weight * if item.group == group { BOOST } else { 1.0 });
            WeightedAliasIndex::new(boosted.collect()).expect("weights are positive")
        })
        .collect();

    let mut ratings = Vec::with_capacity(shape.ratings);
    let mut last_rater = vec![0; items.len()];
    for (user, count) in users.iter().zip(user_counts) {
        let picks = ratings.len() + count.round() as usize;
        while ratings.len() < picks {
            let pick = pickers[user.group].sample(random);
            if std::mem::replace(&mut last_rater[pick], user.id) != user.id {
                let item = &items[pick];
                let liking = user.bias
                    + item.bias
                    + f32::from(user.group == item.group)
                    + random.sample::<f32, _>(StandardNormal);
                ratings.push(Rating { user: user.id, item: item.id, liking, second: 0 });
            }
        }
    }
    let timed = arguments.get(2).is_some_and(|word| word == "timed");
    if timed {
        add_times(&mut ratings, items.len(), &mut Pcg64Mcg::seed_from_u64(!seed));
    }
    ratings.shuffle(random);

    let mut sample: Vec<_> = ratings.iter().take(1_000_000).map(|rating| rating.liking).collect();
    sample.sort_by(f32::total_cmp);
    let thresholds = STARS_UP_TO.map(|share| sample[(share * sample.len() as f64) as usize]);
    if timed {
        ratings.sort_unstable_by_key(|rating| (rating.second, rating.user, rating.item));
    }
    let mut out = BufWriter::new(stdout().lock());
    for Rating { user, item, liking, second } in ratings {
        let stars = 1 + thresholds.partition_point(|&threshold| threshold < liking);
        if timed { writeln!(out, "{user},{item},{stars},{second}") } else { writeln!(out, "{user},{item},{stars}") }?;
    }
    out.flush()
}

struct Rating {
    user: u32,
    item: u32,
    liking: f32,
    second: u32,
}

/// Takes ratings that are grouped by user.
fn add_times(ratings: &mut [Rating], items: usize, random: &mut impl Rng) {
    let lives: Vec<_> = (0..=items).map(|_| Life::new(random)).collect();
    for own in ratings.chunk_by_mut(|a, b| a.user == b.user) {
        let own_lives: Vec<_> = own.iter().map(|rating| &lives[rating.item as usize]).collect();
        let seconds = times::of_user(&own_lives, random);
        own.iter_mut().zip(seconds).for_each(|(rating, second)| rating.second = second);
    }
}

struct Record {
    id: u32,
    group: usize,
    bias: f32,
}

fn records(count: usize, random: &mut impl Rng) -> Vec<Record> {
    let mut ids: Vec<_> = (1..=count as u32).collect();
    ids.shuffle(random);
    let record =
        |id| Record { id, group: random.random_range(0..GROUPS), bias: 0.5 * random.sample::<f32, _>(StandardNormal) };
    ids.into_iter().map(record).collect()
}
