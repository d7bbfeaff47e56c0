//! Measures the providers that `init` installed, and hands their packs to later plans.

use std::path::{Path, PathBuf};
use std::thread;

use itertools::Itertools;
use planscope_api::{Diagnostic, MeasuredPack, Planned, ProviderUse, is_shipped, printable, short_source};
use planscope_measure::{Coverage, Installed, Job, Status, Store, StoredPack};
use planscope_workspace::remote::newest_first;

use crate::failure::Failure;
use crate::output::{Outcome, print_text};
use crate::{environment, report};

pub(crate) struct OwnProviders {
    data_dir: PathBuf,
    installed: Vec<Installed>,
    store: Option<Store>,
}

/// If this process was started to measure a provider, does that and returns true.
pub(crate) fn serve_in_sandbox() -> bool {
    Job::serve()
}

impl OwnProviders {
    pub(crate) fn of(root: &Path) -> Self {
        let data_dir = root.join(environment::data_dir());
        let store = planscope_fetch::cache_folder().map(|cache| Store::within(&cache));
        Self { installed: Installed::in_data_dir(&data_dir), data_dir, store }
    }

    pub(crate) fn packs(&self) -> Vec<MeasuredPack> {
        let stored = self.store.iter().flat_map(|store| store.packs(&self.installed));
        stored
            .map(|StoredPack { source, bytes, is_installed }| MeasuredPack { source, bytes, is_installed })
            .collect()
    }

    /// Makes each stale pack again, and returns whether there was one. It runs no binary but those that the user has
    /// had measured before.
    pub(crate) fn remake_stale(&self, planned: &Planned) -> bool {
        let mut stale = Vec::new();
        for job in planned.providers().iter().filter_map(|used| self.job(used)) {
            match job.store.status(&job.provider, &job.types) {
                Status::Stale => stale.push(job),
                Status::OtherBinary if !is_shipped(&job.provider.source, &job.provider.version) => {
                    let name = name_of(&job.provider);
                    report::print_note(&format!(
                        "{name} is not the binary that was measured. Run planscope measure."
                    ));
                }
                Status::OtherBinary | Status::Unmeasured | Status::Fresh => {}
            }
        }
        for error in run_all(&stale).into_iter().filter_map(Result::err) {
            report::print_diagnostic(&Diagnostic::warning("Pack not made again", error.0.detail));
        }
        !stale.is_empty()
    }

    /// Measures each provider that the plan uses, and prints a line about it.
    pub(crate) fn measure(&self, planned: &Planned) -> Result<Outcome, Failure> {
        if self.store.is_none() {
            return Err(Failure::new("No folder for the cache", "There is no home folder.")
                .with_hint("Set PLANSCOPE_CACHE_DIR."));
        }
        let used = planned.providers().iter().filter(|it| !it.source.starts_with("terraform.io/builtin/"));
        let (jobs, absent): (Vec<_>, Vec<_>) =
            used.map(|it| self.job(it).ok_or(short_source(&it.source))).partition_result();
        if jobs.is_empty() && !absent.is_empty() {
            let detail = format!(
                "{} has no binary of {} for this machine.",
                self.data_dir.display(),
                absent.join(", ")
            );
            return Err(Failure::new("No provider is installed", detail)
                .with_hint("Run tofu init -backend=false first."));
        }
        let (known, jobs): (Vec<_>, Vec<_>) =
            jobs.into_iter().partition(|it| is_shipped(&it.provider.source, &it.provider.version));
        let mut lines: Vec<_> = absent.iter().map(|name| format!("{name}: not installed")).collect();
        lines.extend(known.iter().map(|job| format!("{}: known already", name_of(&job.provider))));
        let mut outcome = Outcome::Success;
        for (job, result) in jobs.iter().zip(run_all(&jobs)) {
            match result {
                Ok(coverage) => lines.push(format!("{}: {}", name_of(&job.provider), describe(coverage))),
                Err(failure) => {
                    report::print_diagnostic(&failure.0);
                    outcome = Outcome::Errors;
                }
            }
        }
        if lines.is_empty() && jobs.is_empty() {
            lines.push("The configuration uses no provider.".into());
        }
        print_text(&lines.iter().sorted().map(|line| format!("{}\n", printable(line))).join(""))?;
        Ok(outcome)
    }

    /// The job for the installed version that the lock file names. `init -upgrade` leaves older ones behind.
    fn job(&self, used: &ProviderUse) -> Option<Job> {
        let source = short_source(&used.source);
        let own: Vec<_> = self.installed.iter().filter(|it| short_source(&it.source) == source).collect();
        let versions: Vec<_> = own.iter().map(|it| it.version.clone()).collect();
        let version = used.locked_version.as_deref().or(newest_first(&versions).first().copied())?;
        let provider = (*own.iter().find(|it| it.version == version)?).clone();
        Some(Job {
            store: self.store.clone()?,
            provider,
            types: used.type_names.iter().map(Into::into).collect(),
        })
    }
}

fn run_all(jobs: &[Job]) -> Vec<Result<Coverage, Failure>> {
    jobs.iter().for_each(|job| report::print_note(&format!("Measuring {}.", name_of(&job.provider))));
    let results: Vec<_> = thread::scope(|scope| {
        let running: Vec<_> =
            jobs.iter().map(|job| scope.spawn(|| job.run().map_err(|it| format!("{it:#}")))).collect();
        running.into_iter().map(|thread| thread.join().unwrap_or_else(|_| Err("it stopped".into()))).collect()
    });
    let failure = |job: &Job, cause| {
        Failure::new(
            "Provider not measured",
            format!("{} could not be measured: {cause}", name_of(&job.provider)),
        )
        .with_hint("You can still give the output of tofu providers schema -json to --schemas.")
    };
    jobs.iter().zip(results).map(|(job, result)| result.map_err(|cause| failure(job, cause))).collect()
}

fn describe(Coverage { types, attributes, with_verdict, .. }: Coverage) -> String {
    match types {
        0 => "schemas read, and no resource type in use".into(),
        1 => format!("1 resource type, with a verdict for {with_verdict} of its {attributes} arguments"),
        _ => format!(
            "{types} resource types, with a verdict for {with_verdict} of their {attributes} arguments"
        ),
    }
}

fn name_of(provider: &Installed) -> String {
    format!("{} {}", short_source(&provider.source), provider.version)
}
