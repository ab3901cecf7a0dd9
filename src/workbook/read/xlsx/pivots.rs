//! The pivot tables of an .xlsx sheet.

use super::links::Links;
use super::text::unescaped;
use crate::Result;
use crate::workbook::formula::{Formula, quote_sheet};
use crate::workbook::read::{Budget, Node, Package, damaged, iso8601};
use crate::workbook::{Area, Cell, DataField, Grouping, NullDate, PivotField, PivotLine, PivotTable, Value, Workbook};

/// Stands among the fields of rows or columns where the data fields are spread.
const DATA_FIELDS: i64 = -2;

/// A column of the source, with the different values that it has.
struct Field {
    described: PivotField,
    /// The field whose items it groups.
    base: Option<usize>,
    items: Vec<Value>,
}

pub(super) fn read(
    package: &mut Package<'_>,
    part: &str,
    null_date: NullDate,
    budget: &mut Budget,
) -> Result<PivotTable> {
    let incomplete = || damaged("a pivot table is incomplete");
    budget.charts.spend(1)?;
    let links = Links::of(package, part)?;
    let cache = package.with_xml(links.first("pivotCacheDefinition"), |root| {
        let fields = root.all("cacheFields").flat_map(|list| list.all("cacheField"));
        let hierarchies: Vec<Node> = root.all("cacheHierarchies").flat_map(|list| list.all("cacheHierarchy")).collect();
        Ok((source(root), fields.map(|field| cached_field(field, &hierarchies, null_date)).collect::<Vec<_>>()))
    })?;
    let (source, mut fields) = cache.ok_or_else(incomplete)?;
    budget.objects.spend(fields.len() as u64)?;
    for index in 0..fields.len() {
        let heading = &fields[index].base.and_then(|base| fields.get(base)).unwrap_or(&fields[index]).described.heading;
        budget.text.spend(heading.len() as u64)?;
        fields[index].described.heading = heading.clone();
    }
    let table = package.with_xml(part, |root| {
        let shown = root.all("pivotFields").flat_map(|list| list.all("pivotField"));
        fields.iter_mut().zip(shown).for_each(|(field, shown)| arrange(field, shown));
        let location = root.child("location").ok_or_else(incomplete)?;
        let area = location.attr("ref").and_then(Area::parse).ok_or_else(incomplete)?;
        let offset = |name| u32::from(location.parsed::<u16>(name).unwrap_or(0));
        let first = area.first.offset(offset("firstDataRow"), offset("firstDataCol"));
        let mut reader = Reader { root, fields: &fields, budget };
        Ok(PivotTable {
            name: unescaped(root.attr("name").unwrap_or_default()).into(),
            area,
            source,
            row_fields: reader.names("rowFields", "x")?,
            column_fields: reader.names("colFields", "x")?,
            filter_fields: reader.names("pageFields", "fld")?,
            slicer_fields: Vec::new(),
            fields: fields.iter().map(|field| field.described.clone()).collect(),
            data_fields: reader.data_fields()?,
            rows: reader.lines("rowFields", "rowItems", first.row)?,
            columns: reader.lines("colFields", "colItems", first.col)?,
        })
    })?;
    table.ok_or_else(incomplete)
}

/// Adds the field of a slicer or a timeline to the pivot tables that it filters.
pub(super) fn read_slicer(
    root: Node<'_>,
    sheet_of: impl Fn(&str) -> Option<usize>,
    book: &mut Workbook,
    budget: &mut Budget,
) -> Result<()> {
    let field = unescaped(root.attr("sourceName").unwrap_or_default());
    for listed in root.deep("pivotTable") {
        budget.charts.spend(1)?;
        budget.text.spend(field.len() as u64)?;
        let Some(sheet) = listed.attr("tabId").and_then(&sheet_of) else { continue };
        let name = unescaped(listed.attr("name").unwrap_or_default());
        if let Some(table) = book.sheets[sheet].pivot_tables.iter_mut().find(|table| table.name == name) {
            table.slicer_fields.push(field.to_string());
        }
    }
    Ok(())
}

fn source(cache: Node<'_>) -> Option<Formula> {
    let source = cache.child("cacheSource")?.child("worksheetSource").filter(|source| source.attr("id").is_none())?;
    let range =
        || Some(format!("{}!{}", quote_sheet(source.attr("sheet")?), Area::parse(source.attr("ref")?)?.absolute()));
    Some(Formula::new(&range().or_else(|| source.attr("name").map(str::to_owned))?, Cell::default()))
}

fn cached_field(field: Node<'_>, hierarchies: &[Node<'_>], null_date: NullDate) -> Field {
    let item = |node: Node<'_>| match node.name() {
        "n" => node.parsed::<f64>("v").map(Value::from),
        "b" => node.flag("v").map(Value::from),
        "d" => Some(null_date.serial(iso8601::date(node.attr("v")?)?).into()),
        _ => node.attr("v").map(|text| Value::from(&*unescaped(text))),
    };
    let list = field.deep("groupItems").next().or(field.child("sharedItems"));
    let items = list.into_iter().flat_map(Node::children).filter(|node| !node.is_text());
    let [name, caption] = ["name", "caption"].map(|name| field.attr(name).map(|text| unescaped(text).into_owned()));
    let (name, group) = (name.unwrap_or_default(), field.child("fieldGroup"));
    // A measure of the data model, such as "Sum of Price", names the column that it sums up.
    let summed = || {
        let measure = hierarchies.get(field.parsed::<usize>("hierarchy")?)?;
        let column = measure.deep("cacheHierarchy").find_map(|it| it.parsed::<usize>("aggregatedColumn"))?;
        Some(unescaped(hierarchies.get(column)?.attr("caption")?).into_owned())
    };
    let items: Vec<Value> = items.map(|node| item(node).unwrap_or_default()).collect();
    let grouping = group.and_then(grouping);
    let is_numbered = matches!(&grouping, Some(Grouping::Period(period)) if period == "months" || period == "quarters");
    Field {
        described: PivotField {
            // Fields of the data model are named like `[Table1].[Town].[Town]`.
            heading: summed().or(caption).unwrap_or_else(|| name.clone()),
            name,
            grouping,
            // The first item is for the dates before the groups begin, so January has number 1.
            periods: items.iter().take(if is_numbered { 13 } else { 0 }).cloned().collect(),
            is_folded: false,
        },
        base: group.and_then(|group| group.parsed("base")),
        items,
    }
}

fn grouping(group: Node<'_>) -> Option<Grouping> {
    let Some(range) = group.child("rangePr") else { return group.child("discretePr").map(|_| Grouping::ByHand) };
    Some(match range.attr("groupBy") {
        None | Some("range") => Grouping::Bands(range.parsed("groupInterval").unwrap_or(1.0)),
        Some(period) => Grouping::Period(period.to_owned()),
    })
}

/// Gives a field the name and the order of items that the table shows.
fn arrange(field: &mut Field, shown: Node<'_>) {
    let item = |item: Node<'_>| {
        let renamed = item.attr("n").map(|name| Value::from(&*unescaped(name)));
        renamed.or_else(|| field.items.get(item.parsed::<usize>("x")?).cloned()).unwrap_or_default()
    };
    field.items = shown.all("items").flat_map(|list| list.all("item")).map(item).collect();
    if let Some(name) = shown.attr("name") {
        field.described.name = unescaped(name).into();
    }
    let mut entries = shown.deep("item").filter(|item| item.attr("x").is_some()).peekable();
    field.described.is_folded = entries.peek().is_some() && entries.all(|item| item.flag("sd") == Some(false));
}

struct Reader<'a> {
    root: Node<'a>,
    fields: &'a [Field],
    budget: &'a mut Budget,
}

impl<'a> Reader<'a> {
    fn list(&self, name: &'static str) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.root.all(name).flat_map(Node::children).filter(|node| !node.is_text())
    }

    fn name(&mut self, index: Option<usize>) -> Result<Option<String>> {
        let Some(field) = index.and_then(|index| self.fields.get(index)) else { return Ok(None) };
        self.budget.objects.spend(1)?;
        self.budget.text.spend(field.described.name.len() as u64)?;
        Ok(Some(field.described.name.clone()))
    }

    fn names(&mut self, list: &'static str, index: &str) -> Result<Vec<String>> {
        self.list(list).filter_map(|node| self.name(node.parsed(index)).transpose()).collect()
    }

    fn data_fields(&mut self) -> Result<Vec<DataField>> {
        let nodes = self.list("dataFields");
        let field = |node: Node<'_>| {
            Ok(DataField {
                caption: unescaped(node.attr("name").unwrap_or_default()).into(),
                field: self.name(node.parsed("fld"))?.unwrap_or_default(),
                function: node.attr("subtotal").unwrap_or("sum").to_owned(),
                shown_as: (node.descendants().find_map(|inner| inner.attr("pivotShowAs")))
                    .or(node.attr("showDataAs").filter(|way| *way != "normal"))
                    .map(str::to_owned),
            })
        };
        nodes.map(field).collect()
    }

    fn lines(&mut self, fields: &'static str, lines: &'static str, first: u32) -> Result<Vec<PivotLine>> {
        let fields: Vec<i64> = self.list(fields).filter_map(|node| node.parsed("x")).collect();
        let spreads_data = fields.contains(&DATA_FIELDS);
        let (mut found, mut positions) = (Vec::new(), Vec::<usize>::new());
        for (index, node) in (first..).zip(self.list(lines)) {
            // A line lists only the items in which it differs from the one before.
            positions.truncate(node.parsed("r").unwrap_or(0));
            positions.extend(node.all("x").map(|item| item.parsed("v").unwrap_or(0)));
            self.budget.points.spend(1 + positions.len() as u64)?;
            let item = |(&field, &position): (&i64, &usize)| {
                Some(self.fields.get(usize::try_from(field).ok()?)?.items.get(position).cloned().unwrap_or_default())
            };
            let items = match node.attr("t") {
                None | Some("data" | "default") => fields.iter().zip(&positions).filter_map(item).collect(),
                Some("grand") => Vec::new(),
                // Blank lines, and subtotals by other functions than the data field's.
                Some(_) => continue,
            };
            found.push(PivotLine { index, items, data_field: spreads_data.then(|| node.parsed("i").unwrap_or(0)) });
        }
        Ok(found)
    }
}
