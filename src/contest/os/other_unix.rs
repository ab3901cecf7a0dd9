//! macOS and the like: no sandbox, and moves are timed by the wall clock alone.

use std::fs::File;
use std::io;
use std::os::fd::RawFd;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Launch, Role, Usage};

#[derive(Debug)]
pub enum Sandbox {}

pub enum Warden {}

pub struct Lifeline;

impl Sandbox {
    pub fn new() -> io::Result<Self> {
        Err(io::Error::other("it needs Linux on x86-64 or ARM64"))
    }

    pub fn exposing(&self, _: &Path, _: &Launch) -> Option<PathBuf> {
        match *self {}
    }

    pub fn confine(&self, _: &mut Command, _: &Launch, _: Role, _: &Path, _: &File) -> io::Result<Option<Warden>> {
        match *self {}
    }
}

impl Warden {
    pub fn descriptor(&self) -> RawFd {
        match *self {}
    }

    pub fn serve(&mut self, _: u32) -> io::Result<()> {
        match *self {}
    }
}

impl Lifeline {
    pub fn attach(_: &mut Command) -> io::Result<Self> {
        Ok(Self)
    }
}

pub fn usage(_: u32) -> Usage {
    Usage::default()
}
