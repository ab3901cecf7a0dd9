//! Colour rules (conditional formats), each reduced to a formula where that can be done.

use super::formula::Formula;
use super::{Area, Cell, Emphasis, Paint, Rgb};

#[derive(Debug, Clone)]
pub(crate) struct Rule {
    pub areas: Vec<Area>,
    /// The cell that the relative references of its test are written for.
    pub origin: Cell,
    pub test: Test,
    /// What its author chose, unless that was a formula or a comparison.
    pub preset: Option<super::Preset>,
    pub paint: Paint,
    pub emphasis: Emphasis,
    /// Whether Excel looks at no weaker rule once this one matches.
    pub stops: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Test {
    Formula(String),
    /// The cell's value against a formula, with an operator as formulas write it.
    Compare(&'static str, String),
    Between {
        inside: bool,
        bounds: [String; 2],
    },
    /// Fills by the cell's value, between stops that are each a formula.
    Scale(Vec<(String, Rgb)>),
    /// A kind of rule that is not evaluated, by its name in the file.
    Unknown(String),
}

/// Rules about a cell's text.
#[derive(Debug, Clone, Copy)]
pub(super) enum TextTest {
    Contains,
    Lacks,
    Begins,
    Ends,
}

/// Writes the tests that speak of "this cell" and "these cells" as formulas.
pub(super) struct Subject {
    cell: Cell,
    areas: Vec<String>,
}

impl Subject {
    pub fn new(cell: Cell, areas: &[Area]) -> Self {
        Self { cell, areas: areas.iter().map(|area| area.absolute()).collect() }
    }

    pub fn text(&self, test: TextTest, text: &str) -> Test {
        let cell = self.cell;
        Test::Formula(match test {
            TextTest::Contains => format!("ISNUMBER(SEARCH({text},{cell}))"),
            TextTest::Lacks => format!("ISERROR(SEARCH({text},{cell}))"),
            TextTest::Begins => format!("LOWER(LEFT({cell},LEN({text})))=LOWER({text})"),
            TextTest::Ends => format!("LOWER(RIGHT({cell},LEN({text})))=LOWER({text})"),
        })
    }

    pub fn blank(&self, wanted: bool) -> Test {
        Test::Formula(format!("LEN(TRIM({})){}0", self.cell, if wanted { "=" } else { ">" }))
    }

    pub fn error(&self, wanted: bool) -> Test {
        let test = format!("ISERROR({})", self.cell);
        Test::Formula(if wanted { test } else { format!("NOT({test})") })
    }

    pub fn duplicate(&self, wanted: bool) -> Test {
        let counts: Vec<String> = self.areas.iter().map(|area| format!("COUNTIF({area},{})", self.cell)).collect();
        Test::Formula(format!("AND({}<>\"\",{}{}1)", self.cell, counts.join("+"), if wanted { ">" } else { "=" }))
    }

    pub fn extreme(&self, top: bool, rank: &str, percent: bool) -> Test {
        let area = if let [only] = &self.areas[..] { only.clone() } else { format!("({})", self.areas.join(",")) };
        let rank = if percent {
            format!("MAX(1,INT(COUNT({area})*{rank}/100))")
        } else {
            format!("MIN({rank},COUNT({area}))")
        };
        self.number(if top { ">=" } else { "<=" }, &format!("{}({area},{rank})", if top { "LARGE" } else { "SMALL" }))
    }

    pub fn average(&self, operator: &str) -> Test {
        self.number(operator, &format!("AVERAGE({})", self.areas.join(",")))
    }

    /// A date in a period, named as in `Preset::Period`. Where a week begins depends on the regional settings.
    pub fn period(&self, name: &str) -> Test {
        let month = |date: &str| format!("(YEAR({date})*12+MONTH({date}))");
        let cell = self.cell.to_string();
        let (days, years) = (format!("INT({cell})-TODAY()"), format!("YEAR({cell})-YEAR(TODAY())"));
        let months = format!("{}-{}", month(&cell), month("TODAY()"));
        let test = match name {
            "yesterday" => format!("{days}=-1"),
            "today" => format!("{days}=0"),
            "tomorrow" => format!("{days}=1"),
            "last7days" => format!("ABS({days}+3)<=3"),
            "lastmonth" => format!("{months}=-1"),
            "thismonth" => format!("{months}=0"),
            "nextmonth" => format!("{months}=1"),
            "lastyear" => format!("{years}=-1"),
            "thisyear" => format!("{years}=0"),
            "nextyear" => format!("{years}=1"),
            _ => return Test::Unknown(name.to_owned()),
        };
        Test::Formula(format!("AND(ISNUMBER({cell}),{test})"))
    }

    fn number(&self, operator: &str, bound: &str) -> Test {
        Test::Formula(format!("AND(ISNUMBER({0}),{0}{operator}{bound})", self.cell))
    }

    /// A colour scale from its stops: the kind of threshold as both file formats name it, its value and its colour.
    pub fn scale<'a>(&self, stops: impl Iterator<Item = (&'a str, String, Option<Rgb>)>) -> Test {
        let all = self.areas.join(",");
        let stop = |(kind, value, colour): (&str, String, Option<Rgb>)| {
            let threshold = match kind {
                "min" | "minimum" => format!("MIN({all})"),
                "max" | "maximum" => format!("MAX({all})"),
                "num" | "number" | "formula" => value,
                "percent" => format!("MIN({all})+(MAX({all})-MIN({all}))*({value})/100"),
                "percentile" if self.areas.len() == 1 => format!("PERCENTILE({all},({value})/100)"),
                _ => return None,
            };
            Some((threshold, colour?))
        };
        let stops: Option<Vec<_>> = stops.map(stop).collect();
        stops.filter(|stops| stops.len() > 1).map_or_else(|| Test::Unknown("colour scale".into()), Test::Scale)
    }
}

impl Rule {
    pub fn covers(&self, cell: Cell) -> bool {
        self.areas.iter().any(|area| area.contains(cell))
    }

    pub fn touches(&self, other: Area) -> bool {
        self.areas.iter().any(|area| area.intersection(other).is_some())
    }

    /// The test as a person would write it.
    pub fn formula(&self) -> Option<Formula> {
        let cell = self.origin;
        let text = match &self.test {
            Test::Formula(text) => text.clone(),
            Test::Compare(operator, other) => format!("{cell}{operator}{}", bracketed(other)),
            Test::Between { inside, bounds } => {
                let [a, b] = bounds.each_ref().map(|bound| bracketed(bound));
                let within = format!("OR(AND({cell}>={a},{cell}<={b}),AND({cell}>={b},{cell}<={a}))");
                if *inside { within } else { format!("NOT({within})") }
            }
            Test::Scale(_) | Test::Unknown(_) => return None,
        };
        Some(Formula::new(&text, cell))
    }
}

/// The cell that LibreOffice writes a rule of several areas for. Excel takes the corner of the rectangle around them.
pub(crate) fn first_in_calc(areas: &[Area]) -> Option<Cell> {
    areas.iter().map(|area| area.first).min_by_key(|cell| (cell.col, cell.row))
}

fn bracketed(operand: &str) -> String {
    if operand.contains(['<', '>', '=']) { format!("({operand})") } else { operand.to_owned() }
}
