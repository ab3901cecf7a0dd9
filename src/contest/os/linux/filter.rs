//! The seccomp filter: the system calls that computing needs are allowed, and all others fail.
//!
//! It is assembled here because it needs three different verdicts, one of which asks the referee, and a process number
//! that is known only after the fork. The seccomp crates that need no C library offer neither.

use std::io;
use std::mem::offset_of;
use std::os::fd::RawFd;

use libc::*;

use crate::contest::os::Role;
use crate::contest::os::process::check;

const ALLOW: u32 = SECCOMP_RET_ALLOW;
const ASK: u32 = SECCOMP_RET_USER_NOTIF;
const REFUSE: u32 = SECCOMP_RET_ERRNO | EPERM as u32;
/// Libraries take this answer to mean an old kernel, and fall back on the calls that are listed.
const UNKNOWN: u32 = SECCOMP_RET_ERRNO | ENOSYS as u32;

/// Stands for the confined process's number until that is known.
const OWN_PROCESS: c_int = 0x7fff_fffe;
/// A mask that compares the whole argument.
const WHOLE: c_int = -1;

/// These touch only the process itself, its open descriptors, and paths that Landlock watches over.
/// Sending is for the listener and for a failure to start; after `exec` there is no socket to send on.
#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_lseek, SYS_close, SYS_dup, SYS_dup3,
    SYS_pipe2, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl,
    SYS_epoll_pwait, SYS_eventfd2, SYS_sendmsg, SYS_sendto, SYS_umask,
    SYS_openat, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getdents64,
    SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_execve,
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise,
    SYS_futex, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity, SYS_wait4,
    SYS_exit, SYS_exit_group,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigtimedwait, SYS_sigaltstack,
    SYS_restart_syscall,
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_times,
    SYS_getrusage, SYS_setitimer, SYS_getitimer,
    SYS_getpid, SYS_gettid, SYS_getppid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_uname, SYS_sysinfo,
    SYS_getrandom,
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
mod arch {
    use libc::*;

    pub const AUDIT: u32 = 0xc000_003e;
    pub const HARMLESS: &[c_long] = &[
        SYS_open, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_dup2, SYS_pipe, SYS_poll, SYS_select,
        SYS_epoll_wait, SYS_pause, SYS_alarm, SYS_time, SYS_getpgrp, SYS_arch_prctl,
    ];
    /// Each with the position of its flags.
    pub const OPENING: &[(c_long, usize)] = &[(SYS_openat, 2), (SYS_open, 1)];
    pub const REMOVING: &[c_long] = &[SYS_unlinkat, SYS_renameat2, SYS_unlink, SYS_rename, SYS_renameat];
    pub const FORKING: &[c_long] = &[SYS_fork, SYS_vfork];
}

#[cfg(target_arch = "aarch64")]
mod arch {
    use libc::*;

    pub const AUDIT: u32 = 0xc000_00b7;
    pub const HARMLESS: &[c_long] = &[];
    pub const OPENING: &[(c_long, usize)] = &[(SYS_openat, 2)];
    /// The last is `renameat`.
    pub const REMOVING: &[c_long] = &[SYS_unlinkat, SYS_renameat2, 38];
    pub const FORKING: &[c_long] = &[];
}

pub(super) use arch::REMOVING;

struct Rule {
    call: u32,
    /// An argument's position, a mask, and the value that the masked argument must have.
    test: Option<(usize, c_int, c_int)>,
    verdict: u32,
}

/// The first rule that matches a call decides.
struct Policy(Vec<Rule>);

impl Policy {
    fn of(role: Role) -> Self {
        let mut policy = Self(Vec::new());
        for &(call, flags) in arch::OPENING {
            // Before Linux 6.2 Landlock lets a file be emptied by one who may not write to it.
            policy.when(call, flags, O_TRUNC | O_ACCMODE, O_TRUNC | O_RDONLY, REFUSE);
            policy.when(call, flags, O_TRUNC | O_ACCMODE, O_TRUNC | O_ACCMODE, REFUSE);
            policy.when(call, flags, O_TMPFILE, O_TMPFILE, REFUSE);
        }
        // Shared memory stays allocated while any page of it is mapped, and so escapes the limit on address space.
        policy.when(SYS_mmap, 3, MAP_SHARED | MAP_ANONYMOUS, MAP_SHARED | MAP_ANONYMOUS, REFUSE);
        match role {
            Role::Compiler => {
                policy.when(SYS_clone, 0, CLONE_NEWUSER, 0, ALLOW);
                policy.always(&[arch::FORKING, REMOVING].concat(), ALLOW);
            }
            Role::Player { .. } => {
                policy.when(SYS_clone, 0, CLONE_THREAD, CLONE_THREAD, ASK);
                for &(call, flags) in arch::OPENING {
                    policy.when(call, flags, O_CREAT, O_CREAT, ASK);
                }
                policy.always(REMOVING, ASK);
            }
        }
        policy.always(&[HARMLESS, arch::HARMLESS].concat(), ALLOW);

        for call in [SYS_kill, SYS_tkill, SYS_tgkill] {
            policy.when(call, 0, WHOLE, OWN_PROCESS, ALLOW);
        }
        policy.when(SYS_prlimit64, 0, WHOLE, 0, ALLOW);
        policy.always(&[SYS_getrlimit, SYS_setrlimit], ALLOW);
        // Other commands could aim signals at another process, lock a shared file or enlarge a pipe.
        for command in [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL] {
            policy.when(SYS_fcntl, 1, WHOLE, command, ALLOW);
        }
        for request in [TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX] {
            policy.when(SYS_ioctl, 1, WHOLE, request as c_int, ALLOW);
        }
        // These get an answer that a person understands.
        policy.always(&[&[SYS_socket, SYS_clone, SYS_kill], arch::FORKING].concat(), REFUSE);
        policy
    }

    fn always(&mut self, calls: &[c_long], verdict: u32) {
        self.0.extend(calls.iter().map(|&call| Rule { call: call as u32, test: None, verdict }));
    }

    fn when(&mut self, call: c_long, argument: usize, mask: c_int, value: c_int, verdict: u32) {
        self.0.push(Rule { call: call as u32, test: Some((argument, mask, value)), verdict });
    }
}

/// A policy as a BPF program.
pub(super) struct Filter(Vec<sock_filter>);

impl Filter {
    pub fn new(role: Role) -> Self {
        let Policy(mut rules) = Policy::of(role);
        rules.sort_by_key(|rule| rule.call);
        let start = [
            // Another architecture's calls have other numbers.
            load(offset_of!(seccomp_data, arch)),
            skip(BPF_JEQ, arch::AUDIT, 1, 0),
            step(BPF_RET, SECCOMP_RET_KILL_PROCESS),
            load(offset_of!(seccomp_data, nr)),
        ];
        Self([&start[..], &search(&rules)].concat())
    }

    /// Puts the calling process under the filter, and gives the listener if it is wanted. It does not allocate.
    pub fn install(&mut self, listen: bool) -> io::Result<RawFd> {
        for step in self.0.iter_mut().filter(|step| step.k == OWN_PROCESS as u32) {
            step.k = std::process::id();
        }
        let program = sock_fprog { len: self.0.len() as u16, filter: self.0.as_mut_ptr() };
        // Older kernels would otherwise slow every confined program down with a speculation barrier.
        let flags = SECCOMP_FILTER_FLAG_SPEC_ALLOW | if listen { SECCOMP_FILTER_FLAG_NEW_LISTENER } else { 0 };
        // SAFETY: `program` points to as many instructions as it says.
        check(unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) } as RawFd)
    }
}

/// A binary search among sorted rules. The kernel tries every call on a new filter, so a plain list slows each start.
fn search(rules: &[Rule]) -> Vec<sock_filter> {
    let middle = rules[rules.len() / 2].call;
    let (below, rest) = rules.split_at(rules.partition_point(|rule| rule.call < middle));
    if rules.len() <= 12 || below.is_empty() {
        return rules.iter().flat_map(try_rule).chain([step(BPF_RET, UNKNOWN)]).collect();
    }
    let below = search(below);
    [vec![skip(BPF_JGE, middle, 0, 1), step(BPF_JMP | BPF_JA, below.len() as u32)], below, search(rest)].concat()
}

fn try_rule(&Rule { call, test, verdict }: &Rule) -> Vec<sock_filter> {
    let Some((argument, mask, value)) = test else { return vec![skip(BPF_JEQ, call, 0, 1), step(BPF_RET, verdict)] };
    vec![
        skip(BPF_JEQ, call, 0, 5),
        // The low half, which holds all that is tested here.
        load(offset_of!(seccomp_data, args) + 8 * argument),
        step(BPF_ALU | BPF_AND, mask as u32),
        skip(BPF_JEQ, value as u32, 0, 1),
        step(BPF_RET, verdict),
        load(offset_of!(seccomp_data, nr)),
    ]
}

fn load(offset: usize) -> sock_filter {
    step(BPF_LD | BPF_W | BPF_ABS, offset as u32)
}

fn skip(comparison: u32, k: u32, if_true: u8, if_false: u8) -> sock_filter {
    sock_filter { code: (BPF_JMP | comparison) as u16, jt: if_true, jf: if_false, k }
}

fn step(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}
