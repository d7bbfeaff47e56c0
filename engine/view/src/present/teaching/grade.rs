use planscope_look::quiz::statement;
use planscope_protocol::{Ask, Attempt, Goal, Grade, GradeItem, Question, ViewState};
use planscope_simulate::{answer, means_new_copy, mistake_in, unknown_name_in};

use crate::present::Presenter;

impl Presenter<'_> {
    pub fn grade(&self, attempt: &Attempt) -> Grade {
        match attempt {
            Attempt::Predict(question, given) => (self.grade_prediction(question, given.as_deref()))
                .unwrap_or_else(|problem| Grade { problem: Some(problem), ..Grade::default() }),
            Attempt::Fix(goals) => {
                let errors = self.plan.diagnostics.iter().find(|problem| problem.is_error());
                let reason =
                    self.source_map.reason("The plan has no errors.", errors.and_then(|error| error.span));
                let mut items = vec![GradeItem { holds: errors.is_none(), reason }];
                items.extend(goals.iter().map(|goal| self.grade_goal(goal)));
                let problem = goals
                    .iter()
                    .find_map(mistake_in)
                    .or_else(|| goals.iter().find_map(|goal| unknown_name_in(self.plan, goal)));
                Grade { passed: items.iter().all(|item| item.holds), problem, items }
            }
        }
    }

    fn grade_prediction(&self, question: &Question, given: Option<&str>) -> Result<Grade, String> {
        if self.plan.has_errors() {
            return Err("This plan has errors, so there is nothing to predict.".into());
        }
        let answer = answer(self.plan, question)?;
        let Some(given) = given.map(str::trim).filter(|given| answer.right.iter().any(|word| word == given))
        else {
            return Ok(Grade::default());
        };
        let mut reasons = vec![self.source_map.reason(statement(question, given, self.plan.dialect()), None)];
        if !answer.path.is_empty() {
            // The path is in the apply graph, but this presenter may be showing the other graph.
            let state = ViewState::default();
            reasons = Presenter::new(self.plan, self.source_map, &state).edge_reasons(&answer.path);
        }
        if matches!(question.ask, Ask::First | Ask::Last | Ask::Order) {
            let halves =
                question.about.iter().filter(|name| means_new_copy(&self.plan.apply_graph, name.trim()));
            reasons.extend(halves.map(|name| {
                let text =
                    format!("Here `{}` is the new copy. The old one goes in a step of its own.", name.trim());
                self.source_map.reason(text, None)
            }));
        }
        let items = reasons.into_iter().map(|reason| GradeItem { holds: true, reason }).collect();
        Ok(Grade { passed: true, problem: None, items })
    }

    fn grade_goal(&self, goal: &Goal) -> GradeItem {
        if let Some(mistake) = mistake_in(goal) {
            let text = format!("The lesson has a mistake in this goal. {mistake}");
            return GradeItem { holds: false, reason: self.source_map.reason(text, None) };
        }
        let (question, wanted) = (goal.question(), goal.is.trim());
        let is_met =
            answer(self.plan, &question).is_ok_and(|answer| answer.right.iter().any(|word| word == wanted));
        GradeItem {
            holds: is_met && !self.plan.has_errors(),
            reason: self.source_map.reason(statement(&question, wanted, self.plan.dialect()), None),
        }
    }
}
