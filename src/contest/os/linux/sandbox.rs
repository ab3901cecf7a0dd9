//! Confinement: Landlock for files, resource limits for sizes, and seccomp for everything else.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixDatagram;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, Scope, make_bitflags, path_beneath_rules,
};

use super::filter::Filter;
use super::warden::{self, Warden};
use crate::contest::os::process::check;
use crate::contest::os::{Launch, Role};

/// The newest Landlock that is made use of. On older kernels the seccomp filter covers what they lack.
const LANDLOCK: ABI = ABI::V6;

/// What any program may read and run, where it exists: the system's programs, libraries and headers.
const SYSTEM: &[&str] = &[
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/etc/ld.so.cache",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
];

const STREAM: BitFlags<AccessFs> = make_bitflags!(AccessFs::{ReadFile | WriteFile});
/// Plain files only: with no folders inside it, the scratch folder is easy to keep count of.
const SCRATCH: BitFlags<AccessFs> =
    make_bitflags!(AccessFs::{ReadFile | WriteFile | Truncate | ReadDir | MakeReg | RemoveFile});

const MEGABYTE: u64 = 1 << 20;

#[derive(Debug)]
pub struct Sandbox {
    /// Opened once, with the rights to each.
    system: Vec<(PathFd, BitFlags<AccessFs>)>,
}

impl Sandbox {
    pub fn new() -> io::Result<Self> {
        let rights = |path: &str| match Path::new(path).is_dir() {
            true => AccessFs::from_read(LANDLOCK),
            false => AccessFs::ReadFile.into(),
        };
        let paths = SYSTEM.iter().map(|&path| (path, rights(path))).chain([("/dev/null", STREAM)]);
        let sandbox =
            Self { system: paths.filter_map(|(path, rights)| Some((PathFd::new(path).ok()?, rights))).collect() };
        sandbox.ruleset(&[], &[])?;
        Ok(sandbox)
    }

    /// The readable folder that `file` lies in, if there is one.
    pub fn exposing(&self, file: &Path, launch: &Launch) -> Option<PathBuf> {
        let file = file.canonicalize().ok()?;
        let readable = SYSTEM.iter().map(Path::new).chain(launch.readable.iter().map(PathBuf::as_path));
        readable.filter_map(|folder| folder.canonicalize().ok()).find(|folder| file.starts_with(folder))
    }

    /// Arranges for `command` to be confined before its first instruction. A player comes with a warden to be served.
    pub fn confine(
        &self,
        command: &mut Command,
        launch: &Launch,
        role: Role,
        scratch: &Path,
        terminal: &File,
    ) -> io::Result<Option<Warden>> {
        let ruleset = self.ruleset(&launch.readable, &[(&File::open(scratch)?, SCRATCH), (terminal, STREAM)])?;
        let (memory_mb, file_mb, descriptors, channel) = match role {
            Role::Compiler => (2048, 256, 256, None),
            Role::Player { memory_mb } => (memory_mb.into(), 4, 64, Some(UnixDatagram::pair()?)),
        };
        let limits = [
            (libc::RLIMIT_AS, memory_mb * MEGABYTE),
            (libc::RLIMIT_FSIZE, file_mb * MEGABYTE),
            (libc::RLIMIT_NOFILE, descriptors),
            (libc::RLIMIT_SIGPENDING, 256),
            (libc::RLIMIT_CORE, 0),
        ];
        let (ours, its) = channel.unzip();
        let mut filter = Filter::new(role);
        // SAFETY: between fork and exec this only makes system calls, on memory that it owns, and never allocates.
        unsafe {
            command.pre_exec(move || {
                // Whatever the referee itself inherited must not get through.
                check(libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC))?;
                check(libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1_u64, 0_u64, 0_u64, 0_u64))?;
                drop_capabilities()?;
                check(libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0))?;
                let listener = filter.install(its.is_some())?;
                if let Some(channel) = &its {
                    warden::hand_over(listener, channel)?;
                }
                // Last, because the listener needed a descriptor, and a busy referee has many open.
                for (resource, most) in limits {
                    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
                    check(libc::getrlimit(resource, &mut limit))?;
                    let most = limit.rlim_max.min(most);
                    check(libc::setrlimit(resource, &libc::rlimit { rlim_cur: most, rlim_max: most }))?;
                }
                Ok(())
            })
        };
        Ok(ours.map(|channel| Warden::new(channel, scratch)))
    }

    fn ruleset(&self, readable: &[PathBuf], writable: &[(&File, BitFlags<AccessFs>)]) -> io::Result<OwnedFd> {
        let system = self.system.iter().map(|(path, rights)| (path.as_fd(), *rights));
        let opened = system.chain(writable.iter().map(|(file, rights)| (file.as_fd(), *rights)));
        let build = || {
            Ruleset::default()
                .handle_access(AccessFs::from_all(LANDLOCK))?
                .handle_access(AccessNet::from_all(LANDLOCK))?
                .scope(Scope::from_all(LANDLOCK))?
                .create()?
                .add_rules(opened.map(|(path, rights)| Ok::<_, RulesetError>(PathBeneath::new(path, rights))))?
                .add_rules(path_beneath_rules(readable, AccessFs::from_read(LANDLOCK)))
        };
        let ruleset: Option<OwnedFd> = build().map_err(io::Error::other)?.into();
        ruleset.ok_or_else(|| io::Error::other("this kernel has no Landlock"))
    }
}

/// Takes away root's powers, such as raising its own limits. With no new privileges, `exec` does not bring them back.
fn drop_capabilities() -> io::Result<()> {
    const VERSION_3: u32 = 0x2008_0522;
    let (mut header, none) = ([VERSION_3, 0], [0_u32; 6]);
    // SAFETY: the arrays have the layout of the header (version, process) and of two sets of three masks.
    check(unsafe { libc::syscall(libc::SYS_capset, header.as_mut_ptr(), none.as_ptr()) }).map(drop)
}
