//! The plan that every front end produces and every view and export reads.
//!
//! Values here are not redacted: whatever shows one must respect its sensitive marks.

#![doc(hidden)]

mod applied;
mod assumption;
mod blind_spot;
mod change;
mod check;
mod diff;
mod format_names;
mod imported;
mod invocation;
mod modules;
mod order;
mod plan;
mod reason;
mod replay;
mod stack;
mod tool;
mod trace;
mod words;

pub use applied::{Provisioner, SimulatedApply};
pub use assumption::{AssumedValue, Assumption, AssumptionKind};
pub use blind_spot::{BlindSpot, BlindSpotKind, ModuleEdit};
pub use change::{Action, Change, ChangeId, Import, OutputChange, SourceBlock};
pub use check::{Check, CheckId, CheckInstance, CheckStatus};
pub use diff::{Diff, DiffAction, DiffEntry, DiffShape, Masked, Sensitivity, diff_of_arguments};
pub use imported::{Caveat, CaveatKind, Deferred, ImportFormat, ImportedFile};
pub use invocation::{Invocation, InvocationId, LifecycleTrigger};
pub use modules::{ModuleBump, RemoteModule};
pub use order::{EdgeKind, EdgeReason, Node, NodeKind, Operation, OrderGraph, Suffix};
pub use plan::front_end::FrontEnd;
pub use plan::no_changes::{Narrowing, NarrowingOption, NoChanges};
pub use plan::provenance::{MoveTrial, Provenance};
pub use plan::secrets::{HashedInputs, SourceScan};
pub use plan::{Plan, ProviderUse, Totals, Variable};
pub use planscope_address::{Address, InstanceKey, Item, OnFailure, ResourceMode, Section, TriggerEvent};
pub use planscope_syntax::{FileRead, FileUse};
pub use planscope_vocabulary::{Capabilities, Dialect, KNOWN_AFTER_APPLY, NO_ECHO_MASK, Verb};
pub use planscope_workspace::{Flavor, Mode};
pub use reason::{ChangeReason, Doubt, MayReplace, StackReason, StatedReason};
pub use replay::{Replay, ReplayedRun, RunOutcome};
pub use stack::{
    CauseKind, ChangeDetail, ChangeSource, DEPLOYED_RESOURCES, Evaluation, Parameter, Recreation,
    ResourceAttribute, Retention, STACK_PROVIDER, Stack, StackAssumption, StackBlindSpot, StackCause,
    StackEdge, StackEntry, Unexpanded, add_clean_up, stack_operation,
};
pub use tool::Tool;
pub use trace::{
    Definition, DefinitionRole, ExpressionSample, InputSource, RefactoringSpans, Trace, TracedReference,
    ValueRef, value_steps,
};
pub use words::edge_sentence;
