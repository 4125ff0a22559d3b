//! The words of a text as a reader sees it: with no markup, and in scripts that have no spaces too.

use std::borrow::Cow;

use html5gum::{DefaultEmitter, Token, Tokenizer};
use itertools::Itertools;
use unicode_script::{Script, UnicodeScript};
use unicode_segmentation::UnicodeSegmentation;

/// Tags that can stand inside a word.
const INLINE: [&[u8]; 9] = [b"b", b"i", b"u", b"s", b"em", b"strong", b"span", b"mark", b"wbr"];
/// Tags whose text is not shown.
const HIDDEN: [&[u8]; 2] = [b"script", b"style"];

/// Takes out HTML's tags and comments, and spells out its entities.
pub fn without_markup(text: &str) -> Cow<'_, str> {
    if !text.contains(['>', '&']) {
        return text.into();
    }
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut shown = Vec::new();
    let mut hidden = false;
    for Ok(token) in Tokenizer::new_with_emitter(text, emitter) {
        let tag = match token {
            Token::String(text) if !hidden => {
                shown.extend_from_slice(&text);
                continue;
            }
            Token::StartTag(tag) => {
                hidden = HIDDEN.contains(&&tag.name[..]);
                tag.name
            }
            Token::EndTag(tag) => {
                hidden = false;
                tag.name
            }
            _ => continue,
        };
        if !INLINE.contains(&&tag[..]) {
            shown.push(b' ');
        }
    }
    String::from_utf8_lossy(&shown).into_owned().into()
}

/// Where words cannot be told apart, each two letters in a row stand for one. Addresses of links are no words.
pub fn of(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for chunk in text.split_whitespace().flat_map(around_address) {
        if chunk.is_ascii() {
            words.extend(chunk.unicode_words());
            continue;
        }
        let letters = chunk.grapheme_indices(true).map(|(start, letter)| (start..start + letter.len(), letter));
        for (unspaced, run) in &letters.chunk_by(|(_, letter)| is_unspaced(letter)) {
            let spans = run.map(|(span, _)| span).collect_vec();
            if unspaced && spans.len() > 1 {
                words.extend(spans.windows(2).map(|pair| &chunk[pair[0].start..pair[1].end]));
            } else {
                words.extend(chunk[spans[0].start..spans[spans.len() - 1].end].unicode_words());
            }
        }
    }
    words
}

/// What stands before and after an address, such as that of a Markdown link.
fn around_address(chunk: &str) -> [&str; 2] {
    let Some((before, address)) = chunk.split_once("://") else { return [chunk, ""] };
    let end = address.find(|letter: char| letter == ')' || !letter.is_ascii()).unwrap_or(address.len());
    [before.trim_end_matches(|letter: char| letter.is_ascii_alphabetic()), &address[end..]]
}

fn is_unspaced(letter: &str) -> bool {
    const SCRIPTS: [Script; 7] =
        [Script::Han, Script::Hiragana, Script::Katakana, Script::Thai, Script::Lao, Script::Khmer, Script::Myanmar];
    // The mark for a long vowel belongs to no one script.
    letter.starts_with(|first: char| first == 'ー' || SCRIPTS.contains(&first.script()))
}
