//! Takes sheet protection off our private copy of a workbook, since LibreOffice would not let us type or unhide.
//! Protection is a flag in the file, and no formula can see it.

use std::io::{Cursor, Read, Seek, Write};

use regex::bytes::Regex;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::files::read_within;

/// How much XML is looked through.
const LIMIT: u64 = 256 << 20;

/// The workbook without protection; `None` if it has none, or is not understood.
pub(super) fn unprotected(bytes: &[u8]) -> Option<Vec<u8>> {
    if bytes.starts_with(b"PK") { unprotected_package(bytes) } else { unprotected_xls(bytes) }
}

fn unprotected_package(bytes: &[u8]) -> Option<Vec<u8>> {
    let protection = Regex::new(concat!(
        r#"(?-u)<(?:\w+:)?(?:sheet|workbook)Protection\b[^>]*>|</(?:\w+:)?(?:sheet|workbook)Protection>"#,
        r#"|(<(?:table:table|office:spreadsheet)\b[^>]*?) table:(?:structure-)?protected="true""#
    ))
    .ok()?;
    let mut archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    let (mut changed, mut room) = (false, LIMIT);
    for index in 0..archive.len() {
        let entry = archive.by_index(index).ok()?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let xml = if name.ends_with(".xml") {
            read_within(entry, room).ok()??
        } else {
            drop(entry);
            Vec::new()
        };
        room -= xml.len() as u64;
        if protection.is_match(&xml) {
            copy.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).ok()?;
            copy.write_all(&protection.replace_all(&xml, &b"$1"[..])).ok()?;
            changed = true;
        } else {
            copy.raw_copy_file(archive.by_index_raw(index).ok()?).ok()?;
        }
    }
    changed.then_some(copy.finish().ok()?.into_inner())
}

/// An .xls is a stream of records, each a type and a length of two bytes, then the data.
fn unprotected_xls(bytes: &[u8]) -> Option<Vec<u8>> {
    const PROTECT: u16 = 0x12;
    const WINDOW_PROTECT: u16 = 0x19;
    const ENCRYPTED: u16 = 0x2F;
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes.to_vec())).ok()?;
    let mut stream = file.open_stream("Workbook").ok()?;
    let mut records = Vec::new();
    stream.read_to_end(&mut records).ok()?;
    let mut rest = &mut records[..];
    while let Some((&mut [a, b, c, d], after)) = rest.split_first_chunk_mut()
        && let Some((data, after)) = after.split_at_mut_checked(u16::from_le_bytes([c, d]).into())
    {
        match u16::from_le_bytes([a, b]) {
            PROTECT | WINDOW_PROTECT => data.fill(0),
            ENCRYPTED => return None,
            _ => {}
        }
        rest = after;
    }
    stream.rewind().and_then(|()| stream.write_all(&records)).and_then(|()| stream.flush()).ok()?;
    drop(stream);
    Some(file.into_inner().into_inner())
}
