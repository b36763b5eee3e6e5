//! Writing a document back.

use npcraft_behavior_tree::xml::Document;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::{file, load, play};
use crate::seeded::seeded;

/// Any name, with every character as a reference.
fn names() -> impl Strategy<Value = String> {
    "[a-c<>&\"' \t\n\ré;#{}]{0,6}"
        .prop_map(|name| name.chars().map(|c| format!("&#{};", u32::from(c))).collect())
}

fn nodes() -> impl Strategy<Value = String> {
    const LEAVES: &[&str] = &[
        "AlwaysFailure",
        "Sleep msec='150'",
        "Action ID='AlwaysSuccess' _post='n := 1 < 2 && 1'",
        "Script code=\"s := 'a&b'\"",
        "SubTree ID='Sub' x='{y}'",
    ];
    const BRANCHES: &[&str] = &["Sequence", "ReactiveFallback", "ParallelAll", "SequenceStar"];
    let leaves =
        (select(LEAVES), names()).prop_map(|(leaf, name)| format!("<{leaf} name='{name}'/>"));
    leaves.prop_recursive(4, 30, 3, |below| {
        (select(BRANCHES), names(), vec(below, 1..4)).prop_map(|(kind, name, children)| {
            format!("<{kind} name='{name}'>{}</{kind}>", children.concat())
        })
    })
}

mod properties {
    use super::*;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn printing_and_parsing_round_trip(main in nodes(), format in select(&["3", "4"][..])) {
            let others = r#"<BehaviorTree ID="Sub"><Script code="x := 1"/></BehaviorTree>"#;
            let text = file(&main, others).replace("format=\"4\"", &format!("format=\"{format}\""));
            let document = Document::parse(&text).unwrap();
            let again = Document::parse(&document.to_xml()).unwrap();
            prop_assert_eq!(&again, &document);
            prop_assert_eq!(
                load(&again).unwrap().0.fingerprint(),
                load(&document).unwrap().0.fingerprint()
            );
            prop_assert_eq!(play(&again, 6), play(&document, 6));
        }
    }
}

#[test]
fn a_description_in_cdata_is_kept_as_text() {
    let model = "<Action ID='Go'><input_port name='to'><![CDATA[a < b]]></input_port></Action>";
    let text = file("<Go/>", &format!("<TreeNodesModel>{model}</TreeNodesModel>"));
    let written = Document::parse(&text).unwrap().to_xml();
    assert!(written.contains("a &lt; b"), "{written}");
}
