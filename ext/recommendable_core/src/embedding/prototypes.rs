//! A few users who stand for all, to build from.

use fastrand::Rng;

use super::kmeans::KMeans;
use super::options::Options;
use super::svd::Effort;
use super::vectors::Embedding;
use crate::dataset::{Dataset, Side};
use crate::lists::Neighbor;
use crate::{Progress, Result};

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Selection {
    Random,
    /// The user nearest the center of each cluster.
    Clusters,
}

/// The ratings of at most `count` users.
pub fn select(
    dataset: &Dataset,
    count: usize,
    selection: Selection,
    options: &Options,
    progress: &Progress,
) -> Result<Dataset> {
    let counts = dataset.counts(Side::Users);
    let mut users: Vec<_> = (0..counts.len() as u32).filter(|&user| counts[user as usize] > 0).collect();
    if users.len() > count && selection == Selection::Random {
        Rng::with_seed(options.seed).shuffle(&mut users);
        users.truncate(count);
    } else if users.len() > count {
        let embedding = Embedding::with_effort(Effort::ROUGH, dataset, options, progress)?;
        let means = KMeans::fit(&embedding.side(Side::Users).vectors, count, KMeans::QUICK, options.seed, progress)?;
        let mut nearest = vec![None; means.len()];
        for member in &means.members {
            let best = &mut nearest[member.cluster as usize];
            *best = (*best).max(Some(Neighbor::new(member.record, member.cosine)));
        }
        users = nearest.into_iter().flatten().map(Neighbor::index).collect();
    }
    users.sort_unstable();
    dataset.of_users(&users, progress)
}
