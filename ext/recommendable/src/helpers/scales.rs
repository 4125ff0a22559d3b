//! A scale to and from the Hash that it is in Ruby, where a build can keep it.

use magnus::{Error, RHash, Ruby, Symbol};
use recommendable_core::dataset::scale::{Opinions, Scale};

use super::convert;
use super::options::Options;

pub fn to_hash(ruby: &Ruby, scale: Scale) -> Result<RHash, Error> {
    let (kind, figures) = match scale {
        Scale::Opinions(Opinions { low, high, neutral, liked, .. }) => {
            ("opinions", vec![("low", low), ("high", high), ("neutral", neutral), ("liked", liked)])
        }
        Scale::Amounts { typical } => ("amounts", vec![("typical", typical)]),
        Scale::Faded { typical } => ("faded", vec![("typical", typical)]),
        Scale::Picks => ("picks", Vec::new()),
    };
    let hash = convert::symbol_hash(ruby, figures);
    hash.aset(ruby.to_symbol("kind"), ruby.to_symbol(kind))?;
    if let Scale::Opinions(opinions) = scale {
        hash.aset(ruby.to_symbol("unrated"), opinions.unrated)?;
    }
    Ok(hash)
}

pub fn from_hash(ruby: &Ruby, hash: RHash) -> Result<Scale, Error> {
    let fields = Options::new(ruby, hash);
    Ok(match &*fields.get::<Symbol>("kind")?.name()? {
        "opinions" => Scale::Opinions(Opinions {
            low: fields.get("low")?,
            high: fields.get("high")?,
            neutral: fields.get("neutral")?,
            liked: fields.get("liked")?,
            unrated: fields.get("unrated")?,
        }),
        "amounts" => Scale::Amounts { typical: fields.get("typical")? },
        "faded" => Scale::Faded { typical: fields.get("typical")? },
        _ => Scale::Picks,
    })
}
