//! What `calamine` does not tell of an .xlsx file: hidden rows, and whether it has been calculated.

use std::collections::HashMap;

use quick_xml::events::BytesStart;

use super::archive::Archive;
use super::cells::Cells;
use super::refusal::Refusal;
use super::xml::{Xml, attribute, is};

pub(super) struct Package {
    archive: Archive,
    /// The part that holds each sheet, by the sheet's name.
    parts: HashMap<String, String>,
    /// It asks whoever opens it to work out every formula.
    pub awaits_calculation: bool,
}

/// Which further passes over a sheet would find anything.
#[derive(Default)]
pub(super) struct Survey {
    pub has_formulas: bool,
    pub has_merges: bool,
}

impl Package {
    pub fn open(mut archive: Archive) -> Result<Self, Refusal> {
        let of_root = relationships(&mut archive, "")?;
        let main = of_root.iter().find(|link| link.kind.ends_with("/officeDocument"));
        let main = main.and_then(|link| link.part.as_deref()).unwrap_or("xl/workbook.xml");
        let links = relationships(&mut archive, main)?;
        let links: HashMap<_, _> = links.into_iter().map(|link| (link.id, link.part)).collect();

        let (mut parts, mut awaits_calculation) = (HashMap::new(), false);
        let mut xml = Xml::open(&mut archive, main)?;
        while let Some(tag) = xml.find_any(&["sheet", "calcPr"])? {
            awaits_calculation |= is_set(&tag, "fullCalcOnLoad")?;
            // Its prefix is usually `r`, but need not be.
            let id = tag.attributes().flatten().find(|one| one.key.local_name().as_ref() == "id");
            let part = id.and_then(|id| links.get(&*id.value).cloned().flatten());
            parts.extend(attribute(&tag, "name")?.zip(part));
        }
        drop(xml);
        Ok(Self { archive, parts, awaits_calculation })
    }

    /// Notes which of the rows in `cells` are hidden.
    pub fn survey(&mut self, sheet: &str, cells: &mut Cells) -> Result<Survey, Refusal> {
        let Some(part) = self.parts.get(sheet) else {
            return Ok(Survey { has_formulas: true, has_merges: true });
        };
        let mut xml = Xml::open(&mut self.archive, part)?;
        let (mut survey, mut number) = (Survey::default(), 0_usize);
        while let Some(tag) = xml.find_any(&["row", "f", "mergeCell"])? {
            survey.has_formulas |= is(&tag, "f");
            survey.has_merges |= is(&tag, "mergeCell");
            if is(&tag, "row") {
                let given = attribute(&tag, "r")?.and_then(|given| given.parse().ok());
                number = given.unwrap_or(number.saturating_add(1));
                if is_set(&tag, "hidden")? {
                    cells.hide(number.saturating_sub(1)..number);
                }
            }
        }
        Ok(survey)
    }
}

fn is_set(tag: &BytesStart<'_>, name: &str) -> Result<bool, Refusal> {
    Ok(matches!(attribute(tag, name)?.as_deref(), Some("1" | "true")))
}

struct Relationship {
    id: String,
    kind: String,
    /// As the archive spells it, if it is there.
    part: Option<String>,
}

/// What a part links to. The package as a whole is the part with no name.
fn relationships(archive: &mut Archive, part: &str) -> Result<Vec<Relationship>, Refusal> {
    // Names ignore letter case, and some programs write them with backslashes.
    let key = |name: &str| name.replace('\\', "/").trim_start_matches('/').to_lowercase();
    let names = (0..archive.len()).filter_map(|index| {
        let name =
            String::from_utf8_lossy(archive.by_index_raw(index).ok()?.name_raw()).into_owned();
        Some((key(&name), name))
    });
    let names: HashMap<_, _> = names.collect();
    let part = key(part);
    let (folder, file) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
    let Some(list) = names.get(&format!("{folder}_rels/{file}.rels")) else {
        return Ok(Vec::new());
    };
    let (mut xml, mut links) = (Xml::open(archive, list)?, Vec::new());
    while let Some(tag) = xml.find("Relationship")? {
        let text = |name| attribute(&tag, name).map(Option::unwrap_or_default);
        let target = text("Target")?;
        let from = if target.starts_with('/') { "" } else { folder };
        let part = names.get(&key(&format!("{from}{target}"))).cloned();
        links.push(Relationship { id: text("Id")?, kind: text("Type")?, part });
    }
    Ok(links)
}
