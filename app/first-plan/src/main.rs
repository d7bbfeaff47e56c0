//! Plans the first example while the site is built, so that the page can draw it before the engine,
//! which is most of the download, has arrived.

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, bail};
use planscope_api::Engine;
use planscope_page_model::example::{Example, FIRST_PLAN};
use planscope_protocol::{File, Query, Reply, Request, Workspace, encode};

fn main() -> Result<()> {
    let site = env::var("TRUNK_STAGING_DIR").context("this runs as a hook of Trunk")?;
    let index: Vec<Example> = serde_json::from_slice(&fs::read("public/examples/index.json")?)?;
    let mut workspace = Workspace::default();
    for (side, path, location) in index.first().context("there is no example")?.files() {
        let text = fs::read_to_string(Path::new("public/examples").join(location))?;
        workspace.files_mut(side).push(File::new(path, text));
    }

    planscope_page_model::files::prepare(&mut workspace);

    let request = Request::new(workspace, Query::View);
    let mut engine = Engine::default();
    let view = loop {
        match engine.answer(&request).reply {
            Reply::View(view) => break view,
            Reply::NeedPacks(names) => {
                for name in names {
                    engine.add_pack(fs::read(format!("engine/providers/packs/{name}.pack"))?)?;
                }
            }
            reply => bail!("the engine answered {reply:?}"),
        }
    };
    Ok(fs::write(Path::new(&site).join(FIRST_PLAN), encode(&(request.workspace, view)))?)
}
