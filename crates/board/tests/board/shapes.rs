//! Boxes, variants and region maps.

use sudex_board::{BoxSize, Shape, ShapeError, Unit, Variant};

fn jigsaw(labels: &str) -> Result<Shape, ShapeError> {
    Shape::jigsaw(&labels.chars().filter(|&label| label != ' ').collect::<Vec<_>>())
}

#[test]
fn usual_boxes_are_as_square_as_possible_and_no_taller_than_wide() {
    let usual =
        [4, 6, 8, 9, 10, 12, 16, 20, 24, 25].map(|size| BoxSize::usual(size).unwrap().to_string());
    assert_eq!(usual, ["2x2", "2x3", "2x4", "3x3", "2x5", "3x4", "4x4", "4x5", "4x6", "5x5"]);
    assert_eq!(BoxSize::usual(7), Err(ShapeError::NoBoxes(7)));
    assert_eq!(BoxSize::usual(36), Err(ShapeError::Size(36)));
    assert_eq!("6x6".parse::<BoxSize>(), Err(ShapeError::Size(36)));
    assert_eq!("2by3".parse::<BoxSize>(), Err(ShapeError::BoxSyntax("2by3".into())));
}

#[test]
fn units_are_where_the_rules_put_them() {
    let unit = |boxes: &str, variant, index| {
        let shape = Shape::new(boxes.parse().unwrap(), variant).unwrap();
        (shape.unit_name(index), shape.units().nth(index).unwrap().to_vec())
    };
    assert_eq!(unit("2x3", Variant::Classic, 7), (Unit::Column(1), vec![1, 7, 13, 19, 25, 31]));
    assert_eq!(unit("2x3", Variant::Classic, 15), (Unit::Box(3), vec![15, 16, 17, 21, 22, 23]));
    assert_eq!(unit("3x2", Variant::Classic, 13), (Unit::Box(1), vec![2, 3, 8, 9, 14, 15]));
    assert_eq!(unit("2x2", Variant::Diagonal, 13), (Unit::Diagonal(1), vec![3, 6, 9, 12]));
    assert_eq!(
        unit("3x3", Variant::Windoku, 28),
        (Unit::Window(1), vec![14, 15, 16, 23, 24, 25, 32, 33, 34])
    );
    assert_eq!(Shape::new(BoxSize::CLASSIC, Variant::Windoku).unwrap().units().len(), 31);
}

#[test]
fn a_jigsaw_is_the_same_shape_under_any_labels() {
    let shape = jigsaw("AAAB CABB CCDB CDDD").unwrap();
    assert_eq!(shape, jigsaw("4441 2411 2231 2333").unwrap());
    assert_eq!(shape.units().nth(9).unwrap(), [3, 6, 7, 11]);
}

#[test]
fn a_bad_region_map_names_the_region() {
    let message = |labels| jigsaw(labels).unwrap_err().to_string();
    assert_eq!(message("AAAB CABB CCBB CDDD"), "region \"B\" has 5 cells, not 4");
    assert_eq!(message("AAAB CCAB CBDB CDDD"), "region \"B\" is not in one piece");
    assert_eq!(jigsaw("AAAB CABB CCDB CDD"), Err(ShapeError::RegionMapLength(15)));
}
