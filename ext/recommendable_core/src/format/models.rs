//! Writes each model in the newest format, and reads it in any.

use super::envelope::{Envelope, seal};
use super::partition::StoredPartition;
use super::predictor::StoredPredictor;
use super::ranker::StoredRanker;
use super::snapshot::StoredSnapshot;
use super::timeline::StoredTimeline;
use super::version_1;
use crate::Result;
use crate::dataset::Dataset;
use crate::prediction::Predictor;
use crate::ranking::Ranker;
use crate::similarity::Partition;

/// What is stored whole, and not a list at a time.
pub trait Model: Sized {
    fn dump(&self) -> Vec<u8>;
    fn load(bytes: &[u8]) -> Result<Self>;
}

impl Model for Ranker {
    fn dump(&self) -> Vec<u8> {
        seal(&StoredRanker::from(self))
    }

    fn load(bytes: &[u8]) -> Result<Self> {
        let envelope = Envelope::open(bytes)?;
        let stored: StoredRanker = match envelope.version {
            1 => envelope.read::<version_1::Ranker>()?.into(),
            _ => envelope.read()?,
        };
        Ok(stored.into())
    }
}

impl Model for Predictor {
    fn dump(&self) -> Vec<u8> {
        seal(&StoredPredictor::from(self))
    }

    fn load(bytes: &[u8]) -> Result<Self> {
        let envelope = Envelope::open(bytes)?;
        let stored: StoredPredictor = match envelope.version {
            1 => envelope.read::<version_1::Predictor>()?.into(),
            _ => envelope.read()?,
        };
        Ok(stored.into())
    }
}

impl Model for Partition {
    fn dump(&self) -> Vec<u8> {
        seal(&StoredPartition::from(self))
    }

    fn load(bytes: &[u8]) -> Result<Self> {
        let stored: StoredPartition = Envelope::open(bytes)?.read()?;
        Ok(stored.into())
    }
}

pub fn dump_snapshot(dataset: &Dataset) -> Vec<u8> {
    seal(&StoredSnapshot::from(dataset))
}

/// Takes the bytes, to free them before the dataset is laid out.
pub fn load_snapshot(bytes: Vec<u8>) -> Result<Dataset> {
    let envelope = Envelope::open(&bytes)?;
    let stored: StoredSnapshot = match envelope.version {
        1 => envelope.read::<version_1::Snapshot>()?.into(),
        _ => envelope.read()?,
    };
    drop(bytes);
    Ok(stored.into())
}

/// None if the ratings have no order.
pub fn dump_timeline(dataset: &Dataset) -> Option<Vec<u8>> {
    dataset.timeline().map(|timeline| seal(&StoredTimeline::new(timeline, dataset.duplicates)))
}

/// Gives the dataset of a snapshot its timeline back.
pub fn load_timeline(dataset: &mut Dataset, bytes: Vec<u8>) -> Result<()> {
    let stored: StoredTimeline = Envelope::open(&bytes)?.read()?;
    drop(bytes);
    dataset.timeline = Some(stored.timeline());
    dataset.duplicates = stored.duplicates();
    Ok(())
}
