//! What pandas, Hugging Face and others say of a table beside its schema. Their readers believe it,
//! so whatever an output makes untrue is rewritten or dropped.

use std::collections::{BTreeMap, HashMap, HashSet};

use arrow_schema::{DataType, Field, FieldRef, Metadata, Schema};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::note::Note;

const PANDAS: &str = "pandas";
const HUGGING_FACE: &str = "huggingface";
/// The keys under which other writers repeat the schema.
const REPEATED_SCHEMAS: [&str; 4] = ["org.apache.spark.", "parquet.avro.", "avro.", "iceberg."];
/// What pandas calls the column of an index that has no name of its own.
const UNNAMED_INDEX: &str = "__index_level_0__";

fn parsed(metadata: &Metadata, key: &str) -> Option<Value> {
    serde_json::from_str(metadata.get(key)?).ok().filter(Value::is_object)
}

/// An index that pandas stored as a range. That holds only while every row stays in its place.
pub(crate) struct RangeIndex {
    name: Value,
    pub(crate) start: i64,
    pub(crate) step: i64,
    pub(crate) len: u64,
}

/// A table's range index, unless it only counts the rows from 0.
pub(crate) fn range_index(schema: &Schema) -> Option<RangeIndex> {
    let pandas = parsed(&schema.metadata, PANDAS)?;
    let [range] = &pandas["index_columns"].as_array()?[..] else { return None };
    let start = range["start"].as_i64()?;
    let step = range["step"].as_i64().filter(|&step| step != 0)?;
    let len = range["stop"].as_i64()?.abs_diff(start).div_ceil(step.unsigned_abs());
    let name = range["name"].clone();
    (!name.is_null() || start != 0 || step != 1).then_some(RangeIndex { name, start, step, len })
}

impl RangeIndex {
    /// The schema with the index as its last column, as pandas would store any other index.
    pub(crate) fn as_column_of(&self, schema: &Schema) -> Schema {
        let free_name = self.name.as_str().filter(|name| schema.column_with_name(name).is_none());
        let field = match free_name {
            Some(name) => Field::new(name, DataType::Int64, true),
            None => Note::RowNumbers.put(Field::new(UNNAMED_INDEX, DataType::Int64, true), ""),
        };
        let mut pandas = parsed(&schema.metadata, PANDAS).unwrap_or_default();
        pandas["index_columns"] = json!([field.name()]);
        if let Some(columns) = pandas["columns"].as_array_mut() {
            columns.push(json!({
                "name": self.name,
                "field_name": field.name(),
                "pandas_type": "int64",
                "numpy_type": "int64",
                "metadata": null,
            }));
        }
        let fields: Vec<_> = schema.fields.iter().cloned().chain([field.into()]).collect();
        Schema::new_with_metadata(fields, schema.metadata.clone().with(PANDAS, pandas.to_string()))
    }
}

/// The columns whose numbers Hugging Face gives names, each with the description of those.
pub(crate) fn labels(schema: &Schema) -> HashMap<String, String> {
    let info = parsed(&schema.metadata, HUGGING_FACE).unwrap_or_default();
    let features = info["info"]["features"].as_object().into_iter().flatten();
    let features = features.map(|(name, feature)| (name.clone(), feature.to_string()));
    features.filter(|(_, feature)| feature.contains("\"ClassLabel\"")).collect()
}

/// Keeps of an earlier file's metadata what a later file agrees with. The descriptions of single
/// columns are kept in any case, and checked column by column.
pub(crate) fn keep_shared(earlier: &mut Metadata, later: &Metadata) {
    earlier
        .retain(|key, value| key == PANDAS || key == HUGGING_FACE || later.get(key) == Some(value));
}

/// The metadata of an input with the `old` fields, for an output with the `new`.
pub(crate) fn carried(mut metadata: Metadata, old: &[FieldRef], new: &[FieldRef]) -> Metadata {
    let old_types: HashMap<_, _> = old.iter().map(|it| (it.name(), it.data_type())).collect();
    let is_kept = |field: &&FieldRef| old_types.get(field.name()) == Some(&field.data_type());
    let kept: HashSet<_> = new.iter().filter(is_kept).map(|field| field.name().as_str()).collect();
    let has_same_columns = kept.len() == old.len() && kept.len() == new.len();
    if !has_same_columns {
        metadata.retain(|key, _| !REPEATED_SCHEMAS.iter().any(|prefix| key.starts_with(prefix)));
    }
    if let Some(mut pandas) = parsed(&metadata, PANDAS) {
        update_pandas(&mut pandas, &kept, has_same_columns);
        metadata.insert(PANDAS, pandas.to_string());
    }
    if let Some(hugging_face) = metadata.get(HUGGING_FACE) {
        metadata.insert(HUGGING_FACE, features_only(hugging_face, &kept));
    }
    metadata
}

/// Hugging Face's metadata with nothing but the features of these columns. Its fingerprint names a
/// cache of the old rows. The order of a struct's members matters, so each feature is copied as it
/// was written.
fn features_only(hugging_face: &str, kept: &HashSet<&str>) -> String {
    fn members(object: &str) -> BTreeMap<String, &RawValue> {
        serde_json::from_str(object).unwrap_or_default()
    }
    let mut features = members(hugging_face);
    for key in ["info", "features"] {
        features = members(features.get(key).map_or("", |inner| inner.get()));
    }
    features.retain(|name, _| kept.contains(name.as_str()));
    let features = serde_json::to_string(&features).expect("JSON can be written again");
    format!(r#"{{"info":{{"features":{features}}}}}"#)
}

fn update_pandas(pandas: &mut Value, kept: &HashSet<&str>, has_same_columns: bool) {
    if let Some(indices) = pandas["index_columns"].as_array_mut() {
        indices.retain(Value::is_string);
    }
    for column in pandas["columns"].as_array_mut().into_iter().flatten().filter(|it| it.is_object())
    {
        if !column["field_name"].as_str().is_some_and(|name| kept.contains(name)) {
            column["numpy_type"] = "object".into();
        }
    }
    // Labels that are numbers, dates or tuples cannot stand beside the name of an added column.
    let has_text_labels = match pandas["column_indexes"].as_array().map(Vec::as_slice) {
        Some([level]) => level["pandas_type"] == "unicode",
        _ => false,
    };
    if !has_same_columns && !has_text_labels {
        pandas["column_indexes"] = json!([]);
    }
}
