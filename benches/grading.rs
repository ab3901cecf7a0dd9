//! Times `playsheet grade` on the sample submissions: the two engines side by side, and classes of 30 and 300.
//!
//! `cargo bench --bench grading`. The parts that need LibreOffice say so and are left out if it is missing.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use serde_json::Value;

struct Run {
    seconds: f64,
    /// Of the largest single process, where the system tells.
    megabytes: Option<u64>,
    rows: Vec<Value>,
}

impl Run {
    fn graded(&self) -> usize {
        self.rows.iter().filter(|row| row["status"] == "graded").count()
    }

    fn report(&self, what: &str) {
        let memory = self.megabytes.map_or_else(|| "?".into(), |megabytes| megabytes.to_string());
        let (count, each) = (self.rows.len(), 1000.0 * self.seconds / self.rows.len() as f64);
        println!("{what:44}{:>4} of {count:<4}{:>8.2} s{each:>7.0} ms each{memory:>6} MB", self.graded(), self.seconds);
    }
}

fn grade(paths: &[PathBuf], options: &str, with_office: bool) -> Run {
    let scratch = tempfile::tempdir().unwrap();
    let json = scratch.path().join("stdout.json");
    let mut command = Command::new(env!("CARGO_BIN_EXE_playsheet"));
    command.current_dir(scratch.path()).args(["grade", "--json"]).args(paths).args(options.split_whitespace());
    if !with_office {
        command.env("PLAYSHEET_SOFFICE", "");
    }
    let start = Instant::now();
    let megabytes = peak_memory(command.stdout(File::create(&json).unwrap()).stderr(Stdio::null()).spawn().unwrap());
    let seconds = start.elapsed().as_secs_f64();
    let document: Value = serde_json::from_slice(&fs::read(json).unwrap()).unwrap_or_default();
    Run { seconds, megabytes, rows: document["submissions"].as_array().cloned().unwrap_or_default() }
}

/// Waits for the process to end.
#[cfg(target_os = "linux")]
fn peak_memory(child: Child) -> Option<u64> {
    // SAFETY: zeroes are a valid `rusage`, and both pointers outlive the call.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    unsafe { libc::wait4(child.id() as libc::pid_t, &mut 0, 0, &mut usage) };
    Some(usage.ru_maxrss as u64 / 1024)
}

#[cfg(not(target_os = "linux"))]
fn peak_memory(mut child: Child) -> Option<u64> {
    child.wait().unwrap();
    None
}

fn class_of(size: usize, samples: &[PathBuf], scratch: &Path) -> [PathBuf; 1] {
    let inbox = scratch.join(size.to_string());
    fs::create_dir(&inbox).unwrap();
    for (number, sample) in (1..=size).zip(samples.iter().cycle()) {
        fs::copy(sample, inbox.join(format!("pupil {number}.zip"))).unwrap();
    }
    [inbox]
}

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/submissions");
    let mut samples: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    samples.retain(|path| path.extension().is_some_and(|extension| extension == "zip"));
    samples.sort();

    // The .xls sample needs LibreOffice, so the engines are compared on the others.
    let alone = grade(&samples, "--engine embedded --jobs 1", false);
    let judged = samples.iter().zip(&alone.rows).filter(|(_, row)| row["status"] == "graded");
    let common: Vec<PathBuf> = judged.map(|(path, _)| path.clone()).collect();
    let embedded = grade(&common, "--engine embedded --jobs 1", false);
    embedded.report("embedded engine, one job");
    let office = grade(&common, "--engine libreoffice --jobs 1", true);
    let has_office = office.graded() > 0;
    if has_office {
        office.report("LibreOffice, one job");
        println!("the embedded engine is {:.1} times as fast\n", office.seconds / embedded.seconds);
    } else {
        println!("LibreOffice is missing, so there is nothing to compare with\n");
    }

    let scratch = tempfile::tempdir().unwrap();
    for size in [30, 300] {
        let inbox = class_of(size, &samples, scratch.path());
        let two = grade(&inbox, "--out results --jobs 2", false);
        two.report(&format!("class of {size}, two jobs, no LibreOffice"));
        let one = grade(&inbox, "--out results --jobs 1", false);
        one.report(&format!("class of {size}, one job, no LibreOffice"));
        assert!(one.rows == two.rows, "the results depend on --jobs");
        if has_office {
            grade(&inbox, "--out results --jobs 2", true)
                .report(&format!("class of {size}, two jobs, with LibreOffice"));
        }
    }
}
