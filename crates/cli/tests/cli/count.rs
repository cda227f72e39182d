//! `sudex count`.

use std::collections::HashSet;

use crate::support::*;

#[test]
fn a_count_is_exact_or_marked_as_a_lower_bound() {
    let input = file_of(&[PROPER, EMPTY, CLASHING, &PROPER[..60]]);
    assert_eq!(sudex("count --limit 50", &input).exits(1).lines(), ["1", "50+", "0", "invalid"]);
    assert_eq!(sudex("count --limit 1", &input).lines(), ["1+", "1+", "0", "invalid"]);
    assert_eq!(sudex("count --budget 5", file_of(&[EMPTY])).exits(1).lines(), ["unknown"]);
    sudex("count --limit 0", &input).exits(2);
}

#[test]
fn a_list_keeps_each_record_apart_and_in_its_place() {
    let input = file_of(&[PROPER, CLASHING, &PROPER[..60], SOLUTION]);
    let run = sudex("count --list --cross-check", input).exits(1);
    assert_eq!(run.lines(), [SOLUTION, "", "none", "", "invalid", "", SOLUTION]);
}

#[test]
fn a_list_longer_than_a_page_is_whole_and_the_same_on_any_threads() {
    let input = file_of(&[EMPTY]).repeat(30);
    let run = sudex("count --list --limit 4000 -j 4", &input).exits(0);
    let lists: Vec<HashSet<_>> =
        run.stdout.split("\n\n").map(|list| list.lines().collect()).collect();
    assert_eq!(lists.iter().map(HashSet::len).collect::<Vec<_>>(), [4000; 30]);
    assert!(run.stdout == sudex("count --list --limit 4000 -j 1", &input).stdout);
}
