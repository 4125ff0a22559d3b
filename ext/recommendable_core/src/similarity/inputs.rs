//! What every part of one search reads.

use super::cell::Grid;
use super::columns::RecordColumns;
use super::options::Options;
use super::scope::Scope;
use crate::Progress;

#[derive(Clone, Copy)]
pub struct Inputs<'a, C, const LANES: usize> {
    pub columns: &'a RecordColumns<C>,
    pub grid: Grid,
    pub options: &'a Options,
    pub scope: Scope<'a>,
    pub progress: &'a Progress,
}
