//! Writes each model in the newest format, and reads it in any.

use super::chunks::Chunks;
use super::envelope::{Envelope, seal};
use super::partition::StoredPartition;
use super::predictor::StoredPredictor;
use super::ranker::StoredRanker;
use super::saved::{StoredDataset, StoredFitted};
use super::snapshot::StoredSnapshot;
use super::timeline::StoredTimeline;
use super::version_1;
use crate::Result;
use crate::dataset::Dataset;
use crate::prediction::Predictor;
use crate::ranking::{Fitted, Ranker};
use crate::similarity::Partition;

/// What is stored whole, and not a list at a time.
pub trait Model: Sized {
    fn dump(&self) -> Vec<u8>;
    fn read(chunks: Chunks) -> Result<Self>;

    fn load(bytes: &[u8]) -> Result<Self> {
        Self::read(bytes.into())
    }
}

impl Model for Ranker {
    fn dump(&self) -> Vec<u8> {
        seal(&StoredRanker::from(self))
    }

    fn read(chunks: Chunks) -> Result<Self> {
        let envelope = Envelope::open(chunks)?;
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

    fn read(chunks: Chunks) -> Result<Self> {
        let envelope = Envelope::open(chunks)?;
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

    fn read(chunks: Chunks) -> Result<Self> {
        let stored: StoredPartition = Envelope::open(chunks)?.read()?;
        Ok(stored.into())
    }
}

impl Model for Dataset {
    fn dump(&self) -> Vec<u8> {
        seal(&StoredDataset::from(self))
    }

    fn read(chunks: Chunks) -> Result<Self> {
        Envelope::open(chunks)?.read::<StoredDataset>().map(Into::into)
    }
}

impl Model for Fitted {
    fn dump(&self) -> Vec<u8> {
        seal(&StoredFitted::from(self))
    }

    fn read(chunks: Chunks) -> Result<Self> {
        Envelope::open(chunks)?.read::<StoredFitted>().map(Into::into)
    }
}

pub fn dump_snapshot(dataset: &Dataset) -> Vec<u8> {
    seal(&StoredSnapshot::from(dataset))
}

pub fn load_snapshot(chunks: Chunks) -> Result<Dataset> {
    let envelope = Envelope::open(chunks)?;
    let stored: StoredSnapshot = match envelope.version {
        1 => envelope.read::<version_1::Snapshot>()?.into(),
        _ => envelope.read()?,
    };
    Ok(stored.into())
}

/// None if the ratings have no order.
pub fn dump_timeline(dataset: &Dataset) -> Option<Vec<u8>> {
    dataset.timeline().map(|timeline| seal(&StoredTimeline::new(timeline, dataset.duplicates)))
}

/// Gives the dataset of a snapshot its timeline back.
pub fn load_timeline(dataset: &mut Dataset, chunks: Chunks) -> Result<()> {
    let stored: StoredTimeline = Envelope::open(chunks)?.read()?;
    stored.add_to(dataset);
    Ok(())
}
