//! How many sections a concert may have, and which changes leave a date's seats where they are.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::{Basis, Date};
use crate::{ConcertId, Fault, World, input::bare_name, seating, wording::grouped};

const SECTIONS_A_CONCERT: usize = 20_000;

/// `count` is over all of a concert's dates.
pub(super) fn check_total(count: usize) -> Result<(), Fault> {
    if count <= SECTIONS_A_CONCERT {
        return Ok(());
    }
    let (most, count) = (grouped(SECTIONS_A_CONCERT as i64), grouped(count as i64));
    Err(Fault::new(
        format!("한 공연의 구역은 모든 회차를 합쳐 {most}개까지입니다. 이대로는 {count}개가 됩니다."),
        format!("A concert has {most} sections at most, over all its dates. This would make {count}."),
    ))
}

/// How many sections each of a concert's dates has, with the edits of this batch.
pub(super) fn counts(world: &World, concert: ConcertId) -> Vec<usize> {
    let halls = world.views.shows.get(&concert).into_iter().flat_map(|show| show.halls.values());
    let edited = world.tables.dates.edits().values().flatten().filter(|date| date.concert == concert);
    let mut counts = BTreeMap::new();
    counts.extend(halls.map(|hall| &hall.date).chain(edited).map(|date| (date.id, date.sections.len())));
    counts.into_values().collect()
}

/// Whether a stored date's sections may become those of `after`.
pub(super) fn check_change(world: &World, before: &Date, after: &Date, basis: Option<&Basis>) -> Result<(), Fault> {
    if basis.is_some_and(|basis| *basis.sections != *before.sections) {
        return Err(Fault::new(
            "방금 다른 곳에서 구역을 바꿨습니다. 다시 저장해 주세요.",
            "The sections were changed elsewhere just now. Please save again.",
        ));
    }
    let moves_seats = basis.is_some_and(|basis| basis.removes)
        || !after.layout().extends(before.layout())
        || shifts_a_name(before, after);
    if moves_seats && seating::any_taken(world, before.id) {
        return Err(Fault::new(
            "판매, 선점 또는 제외된 좌석이 있어 구역을 없애거나, 순서와 배치를 바꾸거나, 다른 구역이 쓰던 이름을 붙일 수 없습니다. 구역 추가, 새 이름과 가격 변경은 가능합니다.",
            "Seats are sold, held or blocked, so sections cannot be removed, reordered, reshaped or given a name that another has had. You can still add one, or give one a new name or price.",
        ));
    }
    // A stored concert that is over the limit can be corrected, as long as it does not grow.
    match after.sections.len().saturating_sub(before.sections.len()) {
        0 => Ok(()),
        added => check_total(counts(world, before.concert).iter().sum::<usize>() + added),
    }
}

/// What [`Date::former_names`] becomes with this change.
pub(super) fn former_names(world: &World, before: &Date, after: &Date) -> Arc<[(usize, String)]> {
    if !seating::any_taken(world, before.id) {
        return [].into();
    }
    let new = names(after);
    let all: BTreeSet<_> = names(before).into_iter().enumerate().chain(before.former_names.iter().cloned()).collect();
    all.into_iter().filter(|(index, name)| new.get(*index) != Some(name)).collect()
}

/// Seats are numbered through the sections. So where sections are of one size, only their names show that the list
/// has shifted: one takes another's name, or hands on its own, at once or in a later change.
fn shifts_a_name(before: &Date, after: &Date) -> bool {
    let (old, new) = (names(before), names(after));
    let known: BTreeSet<&String> = old.iter().collect();
    let added: BTreeSet<&String> = new.iter().skip(old.len()).collect();
    let former: BTreeSet<&String> = before.former_names.iter().map(|(_, name)| name).collect();
    let own_again: BTreeSet<(usize, &String)> =
        before.former_names.iter().map(|(index, name)| (*index, name)).collect();
    let mut newly_named = new.iter().enumerate().filter(|&(index, name)| old.get(index) != Some(name));
    old.iter().zip(&new).any(|(old, new)| old != new && (known.contains(new) || added.contains(old)))
        || newly_named.any(|(index, name)| former.contains(name) && !own_again.contains(&(index, name)))
}

fn names(date: &Date) -> Vec<String> {
    date.sections.iter().map(|section| bare_name(&section.name)).collect()
}
