//! Blueprints to workbooks, documents to PDF.

pub(crate) mod document;
