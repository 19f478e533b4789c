//! From a captured screen to a reviewed draft: chips, the planner's race and the model call.

use std::time::Duration;

use super::toast::Standing;
use super::{Call, Captured, Draft, Effect, Input, Job, Phase, Run, Screen, Turn};
use crate::attempt::{Attempt, Latency, Outcome};
use crate::deliver::Target;
use crate::grammar::GrammarRow;
use crate::model::{Answer, Failure, ModelRequest};
use crate::output::Unusable;
use crate::pipeline::{self, Choice, Next, Plan, Presentation};
use crate::planner;
use crate::refusal::Refusal;
use crate::verify::Warning;

const INSERT_TEST_TEXT: &str = "ClipSlop insert test: one undo should remove all of this.";

impl Turn<'_> {
    pub(super) fn start_run(&self, captured: Captured, choice: Option<Choice>, since: Duration) -> Run {
        let Captured { home, availability, pressed_at, screen } = captured;
        let captured_at = self.clock.now();
        let is_insert_test = choice.is_none();
        let Screen { snapshot, refusal, target, warm_hit, ax_errors } = screen;
        let plan = match refusal {
            None => pipeline::plan(&home, &snapshot, &choice.unwrap_or_default(), &availability),
            Some(refusal) => Plan::unread(&snapshot, refusal),
        };
        let was_settled_by_hint = matches!((plan.presentation, &plan.next), (Presentation::Chips, Next::Generate(_)));
        let snapshot = captured_at.saturating_sub(since);
        let attempt = Box::new(Attempt {
            home,
            pressed_at,
            warm_hit,
            ax_errors,
            presentation: plan.presentation,
            plan,
            chip: was_settled_by_hint.then_some(0),
            model_was_called: false,
            answer: None,
            review: None,
            latency: Latency { snapshot, plan: self.elapsed(captured_at), ..Latency::default() },
            outcome: Outcome::Dismissed,
        });
        let anchor = target.as_ref().and_then(Target::anchor);
        Run { attempt, availability, target, anchor, since, waited: Duration::ZERO, is_insert_test }
    }

    pub(super) fn begin(&mut self, run: Run) -> Phase {
        if run.is_insert_test && run.attempt.plan.brief.is_some() {
            let draft = self.draft(&run, "Insert test", INSERT_TEST_TEXT, &[]);
            return self.release(run, draft);
        }
        self.follow_plan(run)
    }

    pub(super) fn on_chip_input(
        &mut self,
        mut run: Run,
        since: Duration,
        planner: Option<Call>,
        input: Input,
    ) -> Phase {
        let chips = run.attempt.plan.routing.chips.len();
        let (index, hint) = match &input {
            Input::PickChip(index) if *index < chips => (Some(*index), ""),
            Input::Press(choice) if *choice == Choice::default() => (Some(0), ""),
            Input::Submit(hint) => (Some(0), hint.as_str()),
            Input::Escape | Input::Engaged(true) => (None, ""),
            _ => return Phase::Choosing { run, since, planner },
        };
        self.effects.extend(planner.map(|call| Effect::CancelCall(call.ticket)));
        match index {
            Some(index) => {
                run.waited += self.elapsed(since);
                self.pick(run, index, hint)
            }
            None if input == Input::Escape => {
                self.mend_selection(&run);
                self.end(run, Outcome::Dismissed)
            }
            None => Phase::Choosing { run, since, planner: None },
        }
    }

    /// `answer` is None when the planner ran out of time.
    pub(super) fn on_planner_end(&mut self, mut run: Run, since: Duration, answer: Option<&Answer>) -> Phase {
        run.attempt.latency.planner = Some(self.elapsed(since));
        let whole_answer = answer.filter(|answer| answer.failure.is_none());
        match whole_answer.and_then(|answer| planner::parse(&answer.text, &run.attempt.plan.routing.chips)) {
            Some(index) => {
                run.attempt.presentation = Presentation::ChipsPlanner;
                self.pick(run, index, "")
            }
            None => Phase::Choosing { run, since, planner: None },
        }
    }

    pub(super) fn on_generated(&mut self, mut run: Run, call: Call, answer: Answer) -> Phase {
        let attempt = &mut *run.attempt;
        attempt.latency.generate = self.elapsed(call.since);
        let answered_at = self.clock.now();
        let reviewed = match (&answer.failure, &attempt.plan.brief) {
            (None, Some(brief)) => pipeline::review(&attempt.home, &attempt.plan.situation, brief, &answer.text)
                .map(|review| (brief.workflow.summary.clone(), review))
                .map_err(|unusable| match unusable {
                    Unusable::UnclosedReasoning => Failure::CutOff("its reasoning never ended".to_owned()),
                    Unusable::Empty => Failure::Empty,
                }),
            (failure, _) => Err(failure.clone().unwrap_or(Failure::Empty)),
        };
        attempt.latency.verify = self.elapsed(answered_at);
        attempt.answer = Some(answer);
        let (title, review) = match reviewed {
            Ok(reviewed) => reviewed,
            Err(failure) => return self.complain(run, Outcome::Failed(failure)),
        };
        let draft = self.draft(&run, &title, &review.text, &review.warnings);
        run.attempt.review = Some(review);
        if draft.warnings.is_empty() {
            return self.release(run, draft);
        }
        run.attempt.outcome = Outcome::Held;
        self.show(run, draft, Standing::Held)
    }

    pub(super) fn on_overdue(&mut self, mut run: Run, call: Call) -> Phase {
        self.effects.push(Effect::CancelCall(call.ticket));
        run.attempt.latency.generate = self.elapsed(call.since);
        self.complain(run, Outcome::Failed(Failure::Deadline(call.limit.unwrap_or_default())))
    }

    /// Ends this attempt and starts another on the same screen, card and files.
    pub(super) fn regenerate(&mut self, mut run: Run, refinement: &str) -> Phase {
        self.record(&run);
        let attempt = &mut *run.attempt;
        attempt.latency = Latency { planner: attempt.latency.planner, ..Latency::default() };
        (attempt.answer, attempt.review, attempt.model_was_called) = (None, None, false);
        (run.since, run.waited) = (self.clock.now(), Duration::ZERO);
        let workflow = attempt.plan.brief.as_ref().map(|brief| brief.workflow.id.clone());
        self.replan(run, workflow, refinement)
    }

    fn pick(&mut self, mut run: Run, index: usize, hint: &str) -> Phase {
        run.attempt.chip = Some(index);
        self.mend_selection(&run);
        let workflow = run.attempt.plan.routing.chips[index].id.clone();
        self.replan(run, Some(workflow), hint)
    }

    fn mend_selection(&mut self, run: &Run) {
        let target = run.target.as_ref().filter(|target| target.range().is_some_and(|range| range.length > 0));
        self.effects.extend(target.map(|target| Effect::Screen(Job::MendSelection(target.clone()))));
    }

    /// Hints add up, one to a line.
    fn replan(&mut self, mut run: Run, workflow: Option<String>, more_hint: &str) -> Phase {
        let attempt = &mut *run.attempt;
        let earlier_hint = attempt.plan.brief.as_ref().map_or("", |brief| &brief.hint);
        let choice = Choice { workflow, hint: format!("{earlier_hint}\n{}", more_hint.trim()), force_chips: false };
        let started = self.clock.now();
        attempt.plan = pipeline::plan(&attempt.home, &attempt.plan.situation.snapshot, &choice, &run.availability);
        attempt.latency.plan += self.elapsed(started);
        self.follow_plan(run)
    }

    fn follow_plan(&mut self, mut run: Run) -> Phase {
        match run.attempt.plan.next.clone() {
            Next::Refuse(Refusal::Secure) => self.end(run, Outcome::Refused(Refusal::Secure)),
            Next::Refuse(refusal) => self.complain(run, Outcome::Refused(refusal)),
            Next::Ask { planner, .. } => {
                Phase::Choosing { run, since: self.clock.now(), planner: planner.map(|request| self.call(*request)) }
            }
            Next::Generate(request) => {
                run.attempt.model_was_called = true;
                Phase::Generating { run, call: self.call(request), streamed: String::new() }
            }
        }
    }

    fn call(&mut self, request: ModelRequest) -> Call {
        let call = Call { ticket: self.ticket(), since: self.clock.now(), limit: request.deadline() };
        self.effects.push(Effect::Call(call.ticket, Box::new(request)));
        call
    }

    /// A draft is remembered before anything else happens to it, so that no later step can lose it.
    fn draft(&mut self, run: &Run, title: &str, text: &str, warnings: &[Warning]) -> Draft {
        let situation = &run.attempt.plan.situation;
        let earlier_text = match (situation.row, &situation.value()[situation.text.replaced.clone()]) {
            (GrammarRow::NonEditableSelection, _) => "",
            (GrammarRow::EditableSelection, "") => &situation.text.selection,
            (GrammarRow::EditableSelection, replaced) => replaced,
            _ => run.target.as_ref().and_then(Target::own_text).unwrap_or(situation.value()),
        };
        let draft = Draft {
            title: title.into(),
            text: text.into(),
            warnings: warnings.into(),
            earlier_text: earlier_text.into(),
        };
        self.remember(&draft);
        draft
    }
}
