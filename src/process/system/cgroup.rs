//! The memory that Linux's control groups leave this process. Containers, Slurm and systemd set such limits, and the
//! kernel kills a process that passes one, however much the machine has free.

use std::path::{Component, Path};

/// How one version of control groups spells things.
struct Spelling {
    file_system: &'static str,
    /// Version 2 has one hierarchy, which names no controller.
    controller: &'static str,
    limit_file: &'static str,
    /// The entries of `memory.stat` that the kernel cannot take back, as it can cached files.
    held: [&'static str; 2],
}

const VERSIONS: [Spelling; 2] = [
    Spelling {
        file_system: "cgroup",
        controller: "memory",
        limit_file: "memory.limit_in_bytes",
        held: ["total_rss", "total_shmem"],
    },
    Spelling { file_system: "cgroup2", controller: "", limit_file: "memory.max", held: ["anon", "shmem"] },
];

/// The fewest bytes that the process's own group or one above it has left. `root` is the root of the file system.
pub(super) fn free_memory(root: &Path) -> Option<u64> {
    let (groups, mounts) = (read(&root.join("proc/self/cgroup")), read(&root.join("proc/self/mountinfo")));
    VERSIONS.iter().flat_map(|version| mounts.lines().filter_map(|mount| version.free_in(root, mount, &groups))).min()
}

impl Spelling {
    fn free_in(&self, root: &Path, mount: &str, groups: &str) -> Option<u64> {
        let has_controller = |list: &str| list.split(',').any(|name| name == self.controller);
        let (places, kind) = mount.split_once(" - ")?;
        let (file_system, options) = (kind.split(' ').next()?, kind.rsplit(' ').next()?);
        if file_system != self.file_system || !(self.controller.is_empty() || has_controller(options)) {
            return None;
        }
        let mut groups = groups.lines().filter_map(|line| line.split_once(':')?.1.split_once(':'));
        let (_, own) = groups.find(|(controllers, _)| has_controller(controllers))?;

        // A container may have only its own part of the hierarchy mounted.
        let mut places = places.split(' ').skip(3).map(|path| path.replace(r"\040", " ").replace(r"\134", r"\"));
        let (top, folder) = (places.next()?, root.join(places.next()?.trim_start_matches('/')));
        let below = Path::new(own).strip_prefix(top).ok().filter(|path| !path.starts_with(Component::ParentDir))?;
        below.ancestors().filter_map(|group| self.free_in_group(&folder.join(group))).min()
    }

    fn free_in_group(&self, group: &Path) -> Option<u64> {
        let statistics = read(&group.join("memory.stat"));
        let entry =
            |name: &str| statistics.lines().find_map(|line| number(line.strip_prefix(name)?.strip_prefix(' ')?));
        // Version 1 also tells the limits of the groups above what is mounted.
        let limits = [number(&read(&group.join(self.limit_file))), entry("hierarchical_memory_limit")];
        Some(limits.into_iter().flatten().min()?.saturating_sub(self.held.into_iter().filter_map(entry).sum()))
    }
}

/// A missing file sets no limit.
fn read(path: &Path) -> String {
    String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned()
}

fn number(text: &str) -> Option<u64> {
    text.trim().parse().ok()
}

#[cfg(test)]
mod tests {
    use std::fs;

    const UNIFIED: &str = "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 22 0:26 / /groups rw shared:4 - cgroup2 cgroup2 rw";

    fn free_with(groups: &str, mounts: &str, files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in [("proc/self/cgroup", groups), ("proc/self/mountinfo", mounts)].iter().chain(files) {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        super::free_memory(root.path())
    }

    #[test]
    fn the_group_with_the_least_left_decides_and_cached_files_count_as_free() {
        let files = [
            ("groups/jobs/memory.max", "5000\n"),
            ("groups/jobs/memory.stat", "anon_thp 7\nanon 4000\nfile 900\nshmem 300\n"),
            ("groups/jobs/small/memory.max", "500\n"),
            ("groups/jobs/small/memory.stat", "anon 100\n"),
            ("groups/jobs/large/memory.max", "2000\n"),
            ("groups/jobs/large/step:1/memory.max", "max\n"),
            ("groups/full/memory.max", "10\n"),
            ("groups/full/memory.stat", "anon 11\n"),
            ("groups/open/memory.max", "max\n"),
        ];
        let free = |group: &str| free_with(&format!("0::{group}\n"), UNIFIED, &files);
        assert_eq!(["/jobs/small", "/jobs/large/step:1", "/full"].map(free), [Some(400), Some(700), Some(0)]);
        assert_eq!(["/open", "/"].map(free), [None, None]);
    }

    #[test]
    fn version_1_is_found_beside_other_hierarchies() {
        let mounts =
            format!("{UNIFIED}\n31 22 0:27 / /cpu rw - cgroup none rw,cpu\n32 22 0:28 / /m rw - cgroup none rw,memory");
        let files = [
            ("cpu/slurm/memory.limit_in_bytes", "1\n"),
            ("m/memory.limit_in_bytes", "9223372036854771712\n"),
            ("m/slurm/memory.limit_in_bytes", "3000\n"),
            ("m/slurm/memory.stat", "rss 0\ntotal_cache 800\ntotal_rss 1000\ntotal_shmem 200\n"),
            ("m/slurm/job/memory.limit_in_bytes", "9223372036854771712\n"),
        ];
        assert_eq!(free_with("5:cpu:/other\n4:memory:/slurm/job\n0::/\n", &mounts, &files), Some(1800));
    }

    #[test]
    fn a_container_sees_only_its_own_part() {
        let mounts = r"32 22 0:28 /pods/a\134x2db /my\040groups ro - cgroup cgroup rw,cpu,memory";
        let files = [("my groups/memory.stat", "hierarchical_memory_limit 900\ntotal_rss 100\n")];
        assert_eq!(free_with(r"4:cpu,memory:/pods/a\x2db", mounts, &files), Some(800));
        assert_eq!(free_with("4:cpu,memory:/pods/c", mounts, &files), None);

        let files = [("groups/memory.max", "600\n")];
        assert_eq!(free_with("0::/", UNIFIED, &files), Some(600));
        assert_eq!(free_with("0::/../outside", UNIFIED, &files), None);
        assert_eq!(free_with("", "", &files), None);
    }
}
