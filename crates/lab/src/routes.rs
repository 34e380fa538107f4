//! The addresses that the lab answers. A lesson's settings are always the query of its URL.

use std::sync::Arc;

use axum::body::{Body, HttpBody};
use axum::extract::{Path, Query, State};
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use samples::{Cache, Data, Lesson, Outcome, Reading, Settings, Takes};
use serde_json::{Value, json};

use crate::panels::Panels;
use crate::refusal::Refusal;
use crate::uploads::{self, Uploads};
use crate::view::View;
use crate::workers::{Lane, work};
use crate::{guard, page, reading};

/// The key of a URL that holds a table's id. All the others are the lesson's settings.
const UPLOAD: &str = "upload";

#[derive(Default)]
struct Lab {
    cache: Cache,
    panels: Panels,
    uploads: Uploads,
}

type Shared = State<Arc<Lab>>;
type Pairs = Query<Vec<(String, String)>>;

pub fn router() -> Router {
    Router::new()
        .route("/", get(async || page::page(None)))
        .route("/{lesson}", get(lesson_page))
        .route("/{lesson}/", get(lesson_page))
        .route("/page/{file}", get(page::file))
        .route("/api/course", get(course))
        .route("/api/lessons/{lesson}", get(describe))
        .route("/api/lessons/{lesson}/view", get(view))
        .route("/api/lessons/{lesson}/files/{file}", get(save))
        .route("/api/uploads", post(upload))
        .route("/api/uploads/{id}", get(uploaded))
        .fallback(async || page::page(Some(Refusal::missing("the lab has no such page"))))
        .layer(middleware::from_fn(guard::guard))
        .with_state(Arc::default())
}

/// All that a URL asks for, checked.
struct Experiment {
    lesson: &'static Lesson,
    settings: Settings,
    data: Option<Arc<Data>>,
}

impl Experiment {
    fn new(lab: &Lab, name: &str, pairs: &[(String, String)]) -> Result<Self, Refusal> {
        let lesson = find(name)?;
        let pairs = pairs.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        let (uploads, settings): (Vec<_>, Vec<_>) = pairs.partition(|&(key, _)| key == UPLOAD);
        let settings = Settings::parse(lesson, settings).map_err(Refusal::bad)?;
        let data = uploads.last().map(|(_, id)| lab.uploads.get(id)).transpose()?;
        Ok(Self { lesson, settings, data })
    }

    fn lane(&self) -> Lane {
        if self.data.is_some() { Lane::Table } else { Lane::MadeData }
    }

    fn run(&self, lab: &Lab) -> Result<Outcome, Refusal> {
        self.lesson.run(&self.settings, self.data.as_deref(), &lab.cache).map_err(Refusal::bad)
    }
}

/// The lessons that read a path also download a model, which no link may set off.
fn shown(lesson: &Lesson) -> bool {
    !matches!(lesson.takes, Takes::Path { .. })
}

fn find(name: &str) -> Result<&'static Lesson, Refusal> {
    let lesson = samples::find(name).map_err(Refusal::missing)?;
    let elsewhere = || {
        Refusal::missing(format!(
            "this lesson runs in a terminal: {}",
            samples::command_for(lesson.name)
        ))
    };
    shown(lesson).then_some(lesson).ok_or_else(elsewhere)
}

async fn lesson_page(
    State(lab): Shared,
    Path(name): Path<String>,
    Query(pairs): Pairs,
) -> Response {
    page::page(Experiment::new(&lab, &name, &pairs).err())
}

async fn course() -> Json<Value> {
    let lessons = samples::course().iter().filter(|lesson| shown(lesson)).map(|lesson| {
        json!({"name": lesson.name, "level": lesson.level.to_string(), "summary": lesson.summary, "takes": lesson.takes})
    });
    let limit = json!({"bytes": uploads::MOST_BYTES, "message": uploads::too_large().message});
    Json(
        json!({"lessons": lessons.collect::<Vec<_>>(), "limit": limit, "reading": Reading::controls()}),
    )
}

async fn describe(Path(name): Path<String>) -> Result<Json<Value>, Refusal> {
    let lesson = find(&name)?;
    Ok(Json(json!({
        "name": lesson.name,
        "controls": lesson.controls(),
        "text": reading::html(lesson),
        "sources": lesson.text.sources,
    })))
}

async fn view(
    State(lab): Shared,
    Path(name): Path<String>,
    Query(pairs): Pairs,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let asked = Experiment::new(&lab, &name, &pairs)?;
    work(asked.lane(), move || {
        let command = asked.settings.command(asked.lesson, asked.data.as_deref());
        let held = headers
            .get("pictures-held")
            .and_then(|digests| digests.to_str().ok())
            .unwrap_or_default();
        let view = View::new(asked.run(&lab)?, command, |figure, small| {
            lab.panels.get(figure, small, held)
        });
        Ok(Json(view).into_response())
    })
    .await
}

/// `report.html`, `report.json`, or a figure by its id as `.svg` or `.png`.
async fn save(
    State(lab): Shared,
    Path((name, file)): Path<(String, String)>,
    Query(pairs): Pairs,
) -> Result<Response, Refusal> {
    let asked = Experiment::new(&lab, &name, &pairs)?;
    work(asked.lane(), move || {
        let report = asked.run(&lab)?.report;
        let (stem, ending) = file.rsplit_once('.').unwrap_or_default();
        let bytes = match (report.figures().find(|figure| figure.id == stem), stem, ending) {
            (Some(figure), _, "svg") => figure.to_svg().into_bytes(),
            (Some(figure), _, "png") => figure.to_png(),
            (_, "report", "html") => report.to_html().into_bytes(),
            (_, "report", "json") => report.to_json().to_string().into_bytes(),
            _ => return Err(Refusal::missing("this run has no such figure")),
        };
        Ok(([("content-disposition", "attachment")], page::typed(&file, bytes)).into_response())
    })
    .await
}

async fn upload(
    State(lab): Shared,
    Query(pairs): Pairs,
    body: Body,
) -> Result<Json<Value>, Refusal> {
    let pairs = pairs.iter().map(|(key, value)| (key.as_str(), value.as_str()));
    let (names, reading): (Vec<_>, Vec<_>) = pairs.partition(|&(key, _)| key == "name");
    let name = names.first().map(|&(_, name)| name.to_owned());
    let name = name.ok_or_else(|| Refusal::bad("give the file's name, as ?name=penguins.csv"))?;
    let reading = Reading::parse(reading).map_err(Refusal::bad)?;
    if body.size_hint().lower() > uploads::MOST_BYTES as u64 {
        return Err(uploads::too_large());
    }
    let bytes =
        axum::body::to_bytes(body, uploads::MOST_BYTES).await.map_err(|_| uploads::too_large())?;
    work(Lane::Table, move || contents(&lab, &lab.uploads.add(&name, bytes.into(), reading)?)).await
}

async fn uploaded(State(lab): Shared, Path(id): Path<String>) -> Result<Json<Value>, Refusal> {
    contents(&lab, &id)
}

fn contents(lab: &Lab, id: &str) -> Result<Json<Value>, Refusal> {
    let data = lab.uploads.get(id)?;
    let table = data.as_table().expect("an upload is a table");
    Ok(Json(json!({"id": id, "name": data.name(), "rows": table.rows(), "columns": table.names()})))
}
