//! Datasets made from other datasets.

use std::sync::Arc;

use super::cases::even_sample;
use super::ratings::{ContentBlend, Dataset, Side, Unscored};
use super::row_writer::RowWriter;
use super::scale::Scale;
use super::score_column::ScoreColumn;
use super::timeline::{Event, Timeline};
use crate::keys::{Key, Keys};
use crate::lists::Lists;
use crate::{HeapSize, MemoryLimit, Progress, Result};

impl Dataset {
    /// The ratings at the positions to `keep`, among the same users and items. It has no timeline.
    pub(crate) fn filter(&self, keep: impl Fn(usize) -> bool, progress: &Progress) -> Result<Self> {
        let users = 0..self.users.len() as u32;
        let dataset = self.copy(RowWriter::new(&self.users, &self.items), users, keep, |item| item, progress)?;
        Ok(Self { unscored: self.unscored.clone(), ..dataset })
    }

    /// What the ratings say: only the likes, each with its weight in steps for a score. None if this dataset would do
    /// as well, because every rating is a like of the same weight.
    pub(crate) fn likes(&self, scale: &Scale, memory_limit: MemoryLimit, progress: &Progress) -> Result<Option<Self>> {
        let steps = self.scores.map(|score| scale.steps(score));
        if self.scores.levels().is_some_and(|levels| matches!(levels[..], [only] if only > 0)) && steps(0) > 0 {
            return Ok(None);
        }
        memory_limit.afford(5 * self.len() + 8 * self.users.len(), format_args!("weighing {} ratings", self.len()))?;
        let mut rows = RowWriter::new(&self.users, &self.items);
        for user in 0..self.users.len() as u32 {
            progress.check()?;
            rows.push_likes(self.row(user).map(|position| (self.rated_items()[position], steps(position))));
            rows.end_user();
        }
        Ok(Some(self.derive(rows)))
    }

    /// As if there were no other users than these, which ascend.
    pub fn of_users(&self, users: &[u32], progress: &Progress) -> Result<Self> {
        self.among(users, 0, progress)
    }

    /// An even sample of the users, with about `most` rows in all. None if there are no more than that.
    pub(crate) fn sample(&self, most: usize, memory_limit: MemoryLimit, progress: &Progress) -> Result<Option<Self>> {
        let rows = self.timeline.as_ref().map_or(self.len(), Timeline::len);
        if rows <= most {
            return Ok(None);
        }
        let bytes = self.heap_bytes() as f64 * most as f64 / rows as f64;
        memory_limit.afford(bytes as usize, format_args!("sampling {most} ratings"))?;
        let users: Vec<_> = (0..self.users.len() as u32).collect();
        self.of_users(&even_sample(&users, users.len() * most / rows), progress).map(Some)
    }

    /// As if there were no users whose keys start with a `prefix`.
    pub fn without_users(&self, prefix: &[u8], progress: &Progress) -> Result<Self> {
        let is_kept = |&user: &u32| !matches!(self.users.key(user), Key::Text(text) if text.starts_with(prefix));
        let kept: Vec<u32> = (0..self.users.len() as u32).filter(is_kept).collect();
        self.among(&kept, self.users.idle, progress)
    }

    fn among(&self, users: &[u32], idle: usize, progress: &Progress) -> Result<Self> {
        let keys = Arc::new(Keys { idle, ..Keys::from_sorted(users.iter().map(|&user| self.users.key(user))) });
        self.copy_with_timeline(RowWriter::new(&keys, &self.items), users.iter().copied(), |item| item, progress)
    }

    /// Adds the lists that items have by their content, and any items that only those know.
    pub fn blend_with(&mut self, content: &Lists, even_at: f32, progress: &Progress) -> Result<()> {
        let items = Arc::new(self.items.union(content.owners()));
        if items.len() > self.items.len() {
            let moved = self.items.indices_in(&items);
            let users = 0..self.users.len() as u32;
            let item = |item: u32| moved[item as usize];
            let wider = self.copy_with_timeline(RowWriter::new(&self.users, &items), users, item, progress)?;
            let unscored = self.unscored.iter().map(|&row| Unscored { item: item(row.item), ..row }).collect();
            *self = Self { unscored, tally: self.tally, ..wider };
        }
        self.blend = Some(Arc::new(ContentBlend { content: content.among(&items), even_at }));
        Ok(())
    }

    /// Takes over the scores that `newer` has for the same pairs.
    pub fn amend(&mut self, newer: &Dataset) {
        for user in 0..newer.users.len() as u32 {
            let Some(own_user) = self.users.index(newer.users.key(user)) else { continue };
            for (item, score) in newer.ratings(user) {
                let Some(own_item) = self.items.index(newer.items.key(item)) else { continue };
                if let Some(position) = self.position(own_user, own_item) {
                    self.scores.set(position, score);
                }
            }
        }
    }

    /// Replaces each score with `score(user, score)`.
    pub(crate) fn rescore(&mut self, score: impl Fn(u32, f64) -> f64) {
        let score = &score;
        let users = 0..self.keys(Side::Users).len() as u32;
        self.scores = ScoreColumn::Real(
            users.flat_map(|user| self.ratings(user).map(move |(_, old)| score(user, old))).collect(),
        );
    }

    fn copy_with_timeline(
        &self,
        rows: RowWriter,
        users: impl Iterator<Item = u32> + Clone,
        item: impl Fn(u32) -> u32 + Copy,
        progress: &Progress,
    ) -> Result<Self> {
        let copy = |timeline: &Timeline| {
            let events = |user| timeline.events(user).map(move |event| Event { item: item(event.item), ..event });
            Timeline::of(users.clone(), events, progress)
        };
        let timeline = self.timeline.as_ref().map(copy).transpose()?;
        Ok(Self { timeline, ..self.copy(rows, users, |_| true, item, progress)? })
    }

    fn copy(
        &self,
        mut rows: RowWriter,
        users: impl Iterator<Item = u32>,
        keep: impl Fn(usize) -> bool,
        item: impl Fn(u32) -> u32,
        progress: &Progress,
    ) -> Result<Self> {
        for user in users {
            progress.check()?;
            for position in self.row(user).filter(|&position| keep(position)) {
                rows.push(item(self.rated_items()[position]), self.scores.get(position));
            }
            rows.end_user();
        }
        Ok(self.derive(rows))
    }

    /// Other `rows`, with this dataset's content and its rule for repeats.
    fn derive(&self, rows: RowWriter) -> Self {
        Self { blend: self.blend.clone(), duplicates: self.duplicates, ..rows.finish() }
    }
}
