//! The names under which a ranker's lists are stored.

use crate::ranking::{ListKind, Method, Ranker};

/// Format 1 numbered each ranker's lists, with content after the algorithm's own, and those kinds keep their names.
/// A new kind takes a name that says what it holds, of at most 32 characters.
pub fn stored_kind(ranker: &Ranker, kind: ListKind) -> &'static str {
    match kind {
        ListKind::Items | ListKind::Raters => "shelf_0",
        ListKind::Likes => "shelf_1",
        ListKind::Content => match ranker.method {
            Method::Popular | Method::Trending | Method::Als(_) | Method::Svd(_) => "shelf_0",
            Method::ItemLists | Method::FriendsOfFriends(_) => "shelf_1",
            Method::UserKnn(_) => "shelf_2",
        },
    }
}
