//! Which column holds what.

use itertools::Itertools;

use super::options::{Choice, Columns};
use super::values::looks_numeric;
use crate::{Error, Result};

pub const ADVICE: &str =
    "Give the columns with user:, item: and score: (false for none), by name or by position from 0";

const USER: &[&str] = &["user", "username", "customer", "member", "reader", "account", "visitor", "follower"];
const ITEM: &[&str] = &[
    "item", "product", "sku", "asin", "book", "isbn", "movie", "film", "song", "track", "artist", "article", "followee",
];
const SCORE: &[&str] = &["rating", "score", "stars", "bookrating", "weight", "plays", "quantity", "count", "value"];
const TIME: &[&str] = &["timestamp", "ratedat", "updatedat", "createdat", "time", "date", "datetime"];
const USUAL_NAMES: [&[&str]; 4] = [USER, ITEM, SCORE, TIME];

impl Columns {
    fn in_order(&self) -> [&Choice; 4] {
        [&self.user, &self.item, &self.score, &self.time]
    }
}

#[derive(Clone, Copy)]
pub struct Roles {
    pub user: usize,
    /// None where headings name the items.
    pub item: Option<usize>,
    pub score: Option<usize>,
    pub time: Option<usize>,
}

impl Roles {
    pub const NETFLIX: Self = Self { user: 0, item: None, score: Some(1), time: Some(2) };

    /// Without a `header`, the usual order is user, item, score and time.
    pub fn new(header: Option<&[&[u8]]>, width: usize, columns: &Columns) -> Result<Self> {
        let names = header.unwrap_or_default();
        let all = header.map_or(format!("the {width} columns"), listed);
        let unsure = || Error::Input(format!("cannot tell which of {all} hold the ratings. {ADVICE}"));
        let chosen = columns.in_order().into_iter().map(|choice| match choice {
            Choice::Named(name) => position(names, name).map(Some).ok_or(format!("\"{name}\"")),
            Choice::Position(column) => (*column < width).then_some(Some(*column)).ok_or(column.to_string()),
            Choice::Usual | Choice::Absent => Ok(None),
        });
        let mut found: Vec<_> =
            chosen.try_collect().map_err(|name| Error::Input(format!("there is no column {name} among {all}")))?;

        for role in columns.in_order().into_iter().positions(|choice| *choice == Choice::Usual) {
            let usual = if header.is_some() { with_names(names, USUAL_NAMES[role]) } else { vec![role] };
            let mut free = usual.into_iter().filter(|&column| column < width && !found.contains(&Some(column)));
            // Tables often have several times, of which the first name is the best.
            found[role] =
                if USUAL_NAMES[role] == TIME { free.next() } else { free.at_most_one().map_err(|_| unsure())? };
        }

        let is_spare =
            |&column: &usize| !found.contains(&Some(column)) && !names.get(column).is_some_and(is_bookkeeping);
        let (ids, others): (Vec<_>, Vec<_>) =
            (0..width).filter(is_spare).partition(|&column| names.get(column).is_some_and(is_id));
        let (user, item) = match (found[0], found[1], &ids[..]) {
            (Some(user), Some(item), _) | (Some(user), None, &[item]) | (None, Some(item), &[user]) => (user, item),
            _ => return Err(unsure()),
        };
        // A column that is left over is as likely a price as a score, and may push the others from their usual places.
        let is_open = header.is_none() || found[2].is_none();
        if !others.is_empty() && is_open && columns.score == Choice::Usual || !found.iter().flatten().all_unique() {
            return Err(unsure());
        }
        Ok(Self { user, item: Some(item), score: found[2], time: found[3] })
    }

    /// The fields that a row cannot do without.
    pub fn needed(&self) -> usize {
        self.user.max(self.item.max(self.score).unwrap_or(0)) + 1
    }
}

/// Whether a row has two names that columns have, and no number.
pub fn is_header(row: &[&[u8]], columns: &Columns) -> bool {
    let is_chosen = |name: &[u8]| {
        let is_this = |choice: &Choice| matches!(choice, Choice::Named(chosen) if position(&[name], chosen).is_some());
        columns.in_order().into_iter().any(is_this)
    };
    let names = row.iter().filter(|name| is_known(name) || is_id(name) || is_chosen(name));
    names.count() > 1 && !row.iter().any(|field| looks_numeric(field))
}

pub fn is_known(name: &[u8]) -> bool {
    USUAL_NAMES.concat().contains(&&*plain(name))
}

pub fn listed(row: &[&[u8]]) -> String {
    row.iter().map(|name| String::from_utf8_lossy(name.trim_ascii())).join(", ")
}

fn position(header: &[&[u8]], name: &str) -> Option<usize> {
    header.iter().position(|field| field.trim_ascii().eq_ignore_ascii_case(name.as_bytes()))
}

/// The columns that have one of the `names`, in the order of those.
fn with_names(header: &[&[u8]], names: &[&str]) -> Vec<usize> {
    names.iter().flat_map(|name| header.iter().positions(|field| plain(field) == *name)).collect()
}

/// Row numbers, times and columns with no name.
fn is_bookkeeping(name: &&[u8]) -> bool {
    let plain = plain(name);
    matches!(&*plain, "" | "index" | "unnamed0") || TIME.contains(&&*plain) || untyped(name).ends_with("_at")
}

fn is_id(name: &&[u8]) -> bool {
    ["_id", "_ID", "Id"].iter().any(|ending| untyped(name).ends_with(ending))
}

/// `User-ID`, `userId` and `user_id` are all `user`.
fn plain(name: &[u8]) -> String {
    let name: String = untyped(name).to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect();
    name.strip_suffix("id").unwrap_or(&name).to_owned()
}

/// RecBole writes a type after each name, as in `user_id:token`.
fn untyped(name: &[u8]) -> &str {
    let name = str::from_utf8(name).unwrap_or("?").trim();
    name.strip_suffix(":token").or(name.strip_suffix(":float")).unwrap_or(name)
}
