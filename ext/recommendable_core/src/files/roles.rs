//! Which column holds what.

use itertools::Itertools;

use super::options::Names;
use crate::{Error, Result};

const USER: &[&str] = &["user", "username", "customer", "member", "reader", "account", "visitor", "follower"];
const ITEM: &[&str] = &[
    "item", "product", "sku", "asin", "book", "isbn", "movie", "film", "song", "track", "artist", "article", "followee",
];
const SCORE: &[&str] = &["rating", "score", "stars", "bookrating", "weight", "plays", "quantity", "count", "value"];
const TIME: &[&str] = &["timestamp", "ratedat", "updatedat", "createdat", "time", "date", "datetime"];

/// The names that a column may have to hold the user, the item, the score or the time.
#[derive(Clone, Copy)]
struct Role<'a> {
    chosen: Option<&'a str>,
    usual: &'static [&'static str],
}

impl<'a> Role<'a> {
    /// The name that the file has to have, if the caller gave one.
    fn required(self) -> Option<&'a str> {
        self.chosen.filter(|name| !name.is_empty())
    }
}

impl Names {
    fn roles(&self) -> [Role<'_>; 4] {
        [(&self.user, USER), (&self.item, ITEM), (&self.score, SCORE), (&self.time, TIME)]
            .map(|(chosen, usual)| Role { chosen: chosen.as_deref(), usual })
    }
}

#[derive(Clone, Copy)]
pub struct ColumnRoles {
    pub user: usize,
    /// None where headings name the items.
    pub item: Option<usize>,
    pub score: Option<usize>,
    pub time: Option<usize>,
}

impl ColumnRoles {
    pub const NETFLIX: Self = Self { user: 0, item: None, score: Some(1), time: Some(2) };

    /// User, item, score, time.
    pub fn by_position(width: usize, names: &Names) -> Result<Self> {
        if let Some(name) = names.roles().into_iter().find_map(Role::required) {
            return Err(Error::Input(format!("there is no header with a column \"{name}\"")));
        }
        let optional = |column, name: &Option<String>| (column < width && name.is_none()).then_some(column);
        Ok(Self { user: 0, item: Some(1), score: optional(2, &names.score), time: optional(3, &names.time) })
    }

    /// Columns with known names take their roles. The others fill the remaining roles in order, if they fit exactly.
    pub fn named(header: &[&[u8]], names: &Names) -> Result<Self> {
        let listed = header.iter().map(|name| String::from_utf8_lossy(name.trim_ascii())).join(", ");
        let roles = names.roles();
        let found = roles.map(|role| find(header, role));
        let mut not_found = roles.into_iter().zip(found).filter(|(_, column)| column.is_none());
        if let Some(name) = not_found.find_map(|(role, _)| role.required()) {
            return Err(Error::Input(format!("there is no column \"{name}\" among {listed}")));
        }

        let [user, item, score, time] = found;
        let both_known = user.is_some() && item.is_some();
        let is_spare = |column: &usize| !found.contains(&Some(*column)) && !is_bookkeeping(header[*column], both_known);
        let mut spare = (0..header.len()).filter(is_spare);
        let user = user.or_else(|| spare.next());
        let item = item.or_else(|| spare.next());
        // Beside names that are known, an unknown one is as likely a price as a score.
        let open = score.is_none() && names.score.is_none();
        let score = score.or_else(|| (open && found[..2] == [None, None]).then(|| spare.next())?);
        match (user, item) {
            (Some(user), Some(_)) if both_known && !open || spare.next().is_none() => {
                Ok(Self { user, item, score, time })
            }
            _ => Err(Error::Input(format!(
                "cannot tell which of {listed} hold the ratings. Name them with user:, item: and score: (false for none)"
            ))),
        }
    }

    /// The fields that a row cannot do without.
    pub fn needed(&self) -> usize {
        self.user.max(self.item.max(self.score).unwrap_or(0)) + 1
    }
}

/// How many of the roles a row has names for.
pub fn known_names(row: &[&[u8]], names: &Names) -> usize {
    names.roles().into_iter().filter_map(|role| find(row, role)).count()
}

/// Row numbers and times, and other ids once the user and the item are known.
fn is_bookkeeping(name: &[u8], other_ids: bool) -> bool {
    let lower = name.trim_ascii().to_ascii_lowercase();
    let name = plain(name);
    matches!(&*name, "" | "index" | "unnamed0")
        || TIME.contains(&&*name)
        || lower.ends_with(b"_at")
        || other_ids && lower.ends_with(b"_id")
}

fn find(header: &[&[u8]], role: Role) -> Option<usize> {
    match role.chosen {
        Some("") => None,
        Some(name) => header.iter().position(|field| field.trim_ascii().eq_ignore_ascii_case(name.as_bytes())),
        None => role.usual.iter().find_map(|name| header.iter().position(|field| plain(field) == *name)),
    }
}

/// `User-ID`, `userId` and `user_id` are all `user`.
fn plain(name: &[u8]) -> String {
    let name: String =
        String::from_utf8_lossy(name).to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect();
    name.strip_suffix("id").unwrap_or(&name).to_owned()
}
