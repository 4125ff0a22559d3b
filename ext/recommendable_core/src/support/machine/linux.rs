//! The figures of /proc, and of the control groups that it points to.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use procfs::ProcessCGroup;
use procfs::process::{Limit, LimitValue, MountInfo, Process};

use crate::support::allowance::Allowance;

/// Version 1 writes about 2⁶³ for no limit.
const UNLIMITED: u64 = 1 << 60;

static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    let own = || {
        let process = Process::myself().ok()?;
        Some(groups(&process.cgroups().ok()?.0, &process.mountinfo().ok()?.0))
    };
    own().unwrap_or_default()
});

/// The bytes that this process has in memory.
pub fn resident() -> Option<usize> {
    Some(bytes(Process::myself().ok()?.statm().ok()?.resident))
}

/// For each limit on the process's control group and on those around it, what all of their processes use.
pub fn container() -> Vec<Allowance> {
    GROUPS.iter().filter_map(Group::allowance).collect()
}

/// The limits of `ulimit -v` and `ulimit -d`.
pub fn address_space() -> Vec<Allowance> {
    let figures = Process::myself().and_then(|process| Ok((process.limits()?, process.statm()?)));
    let Ok((limits, pages)) = figures else { return Vec::new() };
    let allowance = |(limit, pages): (Limit, u64)| match limit.soft_limit {
        LimitValue::Value(limit) => Some(Allowance { used: bytes(pages), limit: limit as usize }),
        LimitValue::Unlimited => None,
    };
    let pairs = [(limits.max_address_space, pages.size), (limits.max_data_size, pages.data)];
    pairs.into_iter().filter_map(allowance).collect()
}

fn bytes(pages: u64) -> usize {
    (pages * procfs::page_size()) as usize
}

struct Group {
    folder: PathBuf,
    limit_file: &'static str,
    /// The line of memory.stat that leaves out the page cache, which gives way when memory is needed.
    used_line: &'static str,
}

impl Group {
    fn allowance(&self) -> Option<Allowance> {
        let read = |name| fs::read_to_string(self.folder.join(name)).ok();
        let limit = read(self.limit_file)?.trim().parse().ok().filter(|&limit: &u64| limit < UNLIMITED)?;
        let stat = read("memory.stat").unwrap_or_default();
        let used = stat.lines().find_map(|line| line.strip_prefix(self.used_line)?.parse().ok());
        Some(Allowance { used: used.unwrap_or(0), limit: limit as usize })
    }
}

/// The groups that a process is a member of, and all above them that are mounted.
fn groups(memberships: &[ProcessCGroup], mounts: &[MountInfo]) -> Vec<Group> {
    let mut groups = Vec::new();
    for (membership, mount) in itertools::iproduct!(memberships, mounts) {
        let has_memory = membership.controllers.iter().any(|name| name == "memory");
        let (limit_file, used_line) = match &*mount.fs_type {
            "cgroup2" if membership.hierarchy == 0 => ("memory.max", "anon "),
            "cgroup" if has_memory && mount.super_options.contains_key("memory") => {
                ("memory.limit_in_bytes", "total_rss ")
            }
            _ => continue,
        };
        let Ok(within) = Path::new(&membership.pathname).strip_prefix(&mount.root) else { continue };
        let folders = within.ancestors().map(|path| mount.mount_point.join(path));
        groups.extend(folders.map(|folder| Group { folder, limit_file, used_line }));
    }
    groups
}

#[cfg(test)]
mod tests {
    use procfs::{FromBufRead, ProcessCGroups};

    use super::*;

    /// Takes a line of /proc/self/cgroup, the root and the type of a mount, and the files under that.
    fn allowances(membership: &str, root: &str, kind: &str, files: &[(&str, &str)]) -> Vec<Allowance> {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let mount = MountInfo::from_line(&format!("30 20 0:26 {root} {} rw - {kind}", folder.path().display()));
        let memberships = ProcessCGroups::from_buf_read(membership.as_bytes()).unwrap();
        groups(&memberships.0, &[mount.unwrap()]).iter().filter_map(Group::allowance).collect()
    }

    #[test]
    fn finds_the_limit_of_a_group_further_up() {
        let files = [
            ("pod/app/memory.max", "max\n"),
            ("pod/memory.max", "512\n"),
            ("pod/memory.stat", "anon_thp 7\nanon 100\nfile 400\n"),
            ("other/memory.max", "64\n"),
        ];
        let found = allowances("0::/pod/app", "/", "cgroup2 cgroup2 rw", &files);
        assert_eq!(found, [Allowance { used: 100, limit: 512 }]);
    }

    #[test]
    fn reads_version_1_in_a_container_that_sees_only_its_own_group() {
        let files = [
            ("memory.limit_in_bytes", "256\n"),
            ("memory.stat", "rss 1\ntotal_rss 9\n"),
            ("job/memory.limit_in_bytes", "9223372036854771712\n"),
        ];
        let found = allowances("4:memory:/docker/ab/job", "/docker/ab", "cgroup cgroup rw,memory", &files);
        assert_eq!(found, [Allowance { used: 9, limit: 256 }]);
    }
}
