//! Holding ratings out, for evaluation.

use fastrand::Rng;

use super::clock::Clock;
use super::ratings::{Dataset, Side};
use super::row_writer::RowWriter;
use super::time_column::UNKNOWN;
use super::timeline::Timeline;
use crate::{Error, Progress, Result};

/// The least share of the users after a cut who have to be known from before it.
const LEAST_RETURNING: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Split {
    Random,
    /// The latest events, cut at one moment for all users, so that nothing is learned from the future.
    Time,
    /// Each user's last event, as papers on sequences do.
    Last,
    /// Each user's last visit, as papers on baskets do.
    LastVisit,
}

impl Split {
    /// The kind of split that two datasets look like the sides of.
    pub fn between(train: &Dataset, test: &Dataset) -> Self {
        let (Some(earlier), Some(later)) = (train.timeline(), &test.timeline) else { return Self::Random };
        if later.times(usize::MAX).all(|time| time >= earlier.latest()) {
            return Self::Time;
        }

        let comes_after_training = |user| {
            let known = train.users.find(test.users.key(user));
            let last = known.and_then(|own| earlier.events(own).next_back()).map_or(UNKNOWN, |event| event.time);
            later.events(user).all(|event| event.time >= last)
        };
        if !(0..later.users()).all(comes_after_training) {
            Self::Random
        } else if (0..later.users()).all(|user| later.events(user).len() <= 1) {
            Self::Last
        } else {
            Self::LastVisit
        }
    }
}

impl Dataset {
    /// The ratings to train on, and those that are held out. A split at random or by time holds out a `share`.
    pub fn split(&self, split: Split, share: f64, seed: u64, progress: &Progress) -> Result<(Self, Self)> {
        match split {
            Split::Random => self.split_at_random(share, seed, progress),
            Split::Time => {
                let moment = self.last_moment_to_train_on(share)?;
                let timeline = self.required_timeline()?;
                let kept = |user| timeline.events(user).take_while(|event| event.time <= moment).count();
                self.split_timeline(kept, |_| moment, progress)
            }
            Split::Last | Split::LastVisit => {
                let timeline = self.required_timeline()?;
                let clock = timeline.clock();
                let kept = |user| before_the_last(timeline, clock, user, split);
                let moment =
                    |user| timeline.events(user).take(kept(user)).next_back().map_or(UNKNOWN, |last| last.time);
                self.split_timeline(kept, moment, progress)
            }
        }
    }

    /// Whether a split by time leaves anyone to recommend to. Where the users are orders or visits, it hides them whole.
    pub fn has_returning_users(&self, share: f64) -> Result<bool> {
        let Some(timeline) = self.timeline() else { return Ok(false) };
        let moment = self.last_moment_to_train_on(share)?;
        let later = (0..timeline.users()).filter(|&user| timeline.events(user).rev().any(|event| event.time > moment));
        let returning = later.clone().filter(|&user| timeline.events(user).any(|event| event.time <= moment));
        Ok(returning.count() as f64 >= LEAST_RETURNING * later.count() as f64)
    }

    /// The time after which about `share` of the events lie.
    pub fn last_moment_to_train_on(&self, share: f64) -> Result<f64> {
        let timeline = self.required_timeline()?;
        let mut times: Vec<_> = timeline.times(usize::MAX).collect();
        let last = ((times.len() as f64 * (1.0 - share)).round() as usize).clamp(1, times.len()) - 1;
        let (_, &mut moment, _) = times.select_nth_unstable_by(last, f64::total_cmp);
        // If that is the latest moment of all, nothing would be held out.
        let earlier = times.iter().copied().filter(|&time| time < moment).fold(UNKNOWN, f64::max);
        Ok(if moment < timeline.latest() { moment } else { earlier })
    }

    fn required_timeline(&self) -> Result<&Timeline> {
        self.timeline().ok_or_else(|| Error::Input("a split by time needs ratings with different timestamps".into()))
    }

    fn split_at_random(&self, share: f64, seed: u64, progress: &Progress) -> Result<(Self, Self)> {
        let mut random = Rng::with_seed(seed);
        let draw = |_| f64::from(random.u32(..)) / 2f64.powi(32) < share;
        let held: Vec<bool> = (0..self.len()).map(draw).collect();
        let part = |side| {
            let part = self.filter(|position| held[position] == side, progress)?;
            let own_events = |timeline: &Timeline| {
                let part = &part;
                let events = |user| timeline.events(user).filter(move |event| part.score(user, event.item).is_some());
                Timeline::of(0..timeline.users(), events, progress)
            };
            let timeline = self.timeline.as_ref().map(own_events).transpose()?;
            Ok(Self { timeline, ..part })
        };
        let (train, test) = rayon::join(|| part(false), || part(true));
        Ok((train?, test?))
    }

    /// Trains on the first events of each user, so many as are `kept`, and on their unscored rows up to a `moment`.
    /// Events are cut first, and only then merged into ratings.
    fn split_timeline(
        &self,
        kept: impl Fn(u32) -> usize,
        moment: impl Fn(u32) -> f64,
        progress: &Progress,
    ) -> Result<(Self, Self)> {
        let timeline = self.required_timeline()?;
        let users = 0..timeline.users();
        let earlier = Timeline::of(users.clone(), |user| timeline.events(user).take(kept(user)), progress)?;
        let later = Timeline::of(users.clone(), |user| timeline.events(user).skip(kept(user)), progress)?;

        let train = RowWriter::new(&self.users, &self.items).merge_timeline(earlier, self.duplicates, progress)?;
        let unscored = self.unscored.iter().copied().filter(|row| row.time <= moment(row.user)).collect();

        // An item that its user had before the cut cannot be news to them after it. It stays among their events.
        let train_lacks = |user| {
            let train = &train;
            self.ratings(user).map(move |(item, _)| train.score(user, item).is_none())
        };
        let is_new: Vec<bool> = (0..self.keys(Side::Users).len() as u32).flat_map(train_lacks).collect();
        let test = self.filter(|position| is_new[position], progress)?;
        Ok((Self { unscored, blend: self.blend.clone(), ..train }, Self { timeline: Some(later), ..test }))
    }
}

/// How many events come before a user's last one, or before their last visit. A user with nothing before it keeps all.
fn before_the_last(timeline: &Timeline, clock: Clock, user: u32, split: Split) -> usize {
    let events = timeline.events(user);
    let pairs = events.clone().rev().zip(events.clone().rev().skip(1));
    let with_the_last = match split {
        Split::LastVisit => pairs.take_while(|(later, earlier)| clock.same_visit(later.time, earlier.time)).count(),
        _ => 0,
    };
    if events.len() > with_the_last + 1 { events.len() - with_the_last - 1 } else { events.len() }
}
