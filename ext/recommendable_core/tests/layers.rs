//! Dependencies run one way: among a crate's modules, among the submodules of each, and between a module and its own.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// A module's path from the root of its crate, which is itself empty.
type Module = Vec<String>;
type Sources = BTreeMap<Module, String>;
type Graph = BTreeMap<Module, BTreeSet<Module>>;

#[test]
fn the_core_has_no_cycle() {
    assert_eq!(cycle(&read_crate("src")), None);
}

#[test]
fn the_binding_has_no_cycle() {
    assert_eq!(cycle(&read_crate("../recommendable/src")), None);
}

#[test]
fn finds_a_cycle_however_it_is_written() {
    let cases = [
        ([("a/x", "use crate::{b::{Y, Z}, c};"), ("b", "fn f() { crate::a::y::g() }")], Some("a → b → a")),
        ([("a/x", "use super::y::{self, Y};"), ("a/y", "use crate::a::x::*;")], Some("a::x → a::y → a::x")),
        ([("a", "pub use x::X;"), ("a/x", "use super::Options;")], Some("a → a::x → a")),
        ([("a/x", "use super::super::b::B;"), ("b", "use crate::a::A;")], Some("a → b → a")),
        ([("a/x", "use crate::b::B;"), ("b", "// use crate::a::A;\npub(crate) struct B;")], None),
    ];
    for (files, expected) in cases {
        let empty = ["", "a", "a/x", "a/y", "b", "c"].map(|name| (name, ""));
        let module = |name: &str| name.split_terminator('/').map(String::from).collect();
        let sources = empty.into_iter().chain(files).map(|(name, code)| (module(name), code.into())).collect();
        assert_eq!(cycle(&sources).as_deref(), expected, "{files:?}");
    }
}

fn read_crate(folder: &str) -> Sources {
    let mut sources = Sources::new();
    read_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &[], &mut sources);
    assert!(sources.len() > 10, "{folder} was not read");
    sources
}

fn read_folder(folder: &Path, parent: &[String], sources: &mut Sources) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let module = if ["lib", "mod"].contains(&name) { parent.to_vec() } else { child(parent, name) };
        if path.is_dir() {
            read_folder(&path, &module, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            sources.insert(module, fs::read_to_string(&path).unwrap());
        }
    }
}

fn child(parent: &[String], name: &str) -> Module {
    [parent, &[name.to_owned()]].concat()
}

fn cycle(sources: &Sources) -> Option<String> {
    let graph = dependencies(sources);
    let mut cleared = BTreeSet::new();
    let modules = graph.keys().find_map(|start| cycle_from(start, &graph, &mut Vec::new(), &mut cleared))?;
    let names: Vec<_> = modules.iter().map(|module| module.join("::")).collect();
    Some(names.join(" → "))
}

fn cycle_from(
    module: &Module,
    graph: &Graph,
    trail: &mut Vec<Module>,
    cleared: &mut BTreeSet<Module>,
) -> Option<Vec<Module>> {
    if let Some(start) = trail.iter().position(|earlier| earlier == module) {
        return Some([&trail[start..], std::slice::from_ref(module)].concat());
    }
    if cleared.contains(module) {
        return None;
    }
    trail.push(module.clone());
    let found = graph.get(module).into_iter().flatten().find_map(|used| cycle_from(used, graph, trail, cleared));
    trail.pop();
    cleared.insert(module.clone());
    found
}

/// A reference counts where the two paths part: one from `a::x` to `b::y` makes all of `a` depend on all of `b`.
fn dependencies(sources: &Sources) -> Graph {
    let mut graph = Graph::new();
    for (module, code) in sources {
        for used in paths(code).iter().filter_map(|path| resolve(module, path, sources)) {
            let shared = module.iter().zip(&used).take_while(|(a, b)| a == b).count();
            let branch = |module: &Module| module.iter().take(shared + 1).cloned().collect::<Module>();
            if used != *module {
                graph.entry(branch(module)).or_default().insert(branch(&used));
            }
        }
    }
    graph
}

/// The deepest module that a path leads into, or None if it starts from a type, an import or another crate.
fn resolve(from: &Module, path: &[String], sources: &Sources) -> Option<Module> {
    let mut module = from.clone();
    for (position, segment) in path.iter().enumerate() {
        match segment.as_str() {
            "crate" => module.clear(),
            "super" => _ = module.pop(),
            "self" => {}
            name if sources.contains_key(&child(&module, name)) => module.push(name.to_owned()),
            _ if position == 0 => return None,
            _ => break,
        }
    }
    Some(module)
}

/// Every path with a `::`, and each branch of a `use` with braces. Comments and the unit tests at the end are left out.
fn paths(code: &str) -> Vec<Vec<String>> {
    let code = code.split("#[cfg(test)]").next().unwrap_or_default();
    let tokens: Vec<_> = code.lines().flat_map(|line| tokens(line.split("//").next().unwrap_or_default())).collect();
    let mut rest = &tokens[..];
    let mut paths = Vec::new();
    while !rest.is_empty() {
        if is_name(rest[0]) && rest.get(1) == Some(&"::") {
            read_tree(&mut rest, Vec::new(), &mut paths);
        } else {
            rest = &rest[1..];
        }
    }
    paths
}

fn read_tree(rest: &mut &[&str], mut path: Vec<String>, paths: &mut Vec<Vec<String>>) {
    while let [name, after @ ..] = *rest
        && is_name(name)
    {
        path.push(name.to_string());
        *rest = after;
        if !skip(rest, "::") {
            paths.push(path);
            return;
        }
    }
    if !skip(rest, "{") {
        paths.push(path);
        return;
    }
    while !rest.is_empty() && !skip(rest, "}") {
        read_tree(rest, path.clone(), paths);
        // What is left of a branch, such as `as Other` or `*`, names no module.
        let end = rest.iter().position(|token| [",", "}"].contains(token)).unwrap_or(rest.len());
        *rest = &rest[end..];
        skip(rest, ",");
    }
}

fn skip(rest: &mut &[&str], token: &str) -> bool {
    let is_next = rest.first() == Some(&token);
    *rest = &rest[usize::from(is_next)..];
    is_next
}

/// Names, `::`, and single characters.
fn tokens(line: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = line.trim_start();
    while let Some(first) = rest.chars().next() {
        let len = match first {
            _ if rest.starts_with("::") => 2,
            _ if is_in_name(first) => rest.find(|letter| !is_in_name(letter)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        tokens.push(&rest[..len]);
        rest = rest[len..].trim_start();
    }
    tokens
}

fn is_name(token: &str) -> bool {
    token.starts_with(is_in_name)
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
