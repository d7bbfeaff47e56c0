/** What the tests of lessons share: the shipped lessons, their answers, and the controls of the band. */

import { readFileSync } from "node:fs";
import type { Locator } from "playwright-core";
import type { Visitor } from "./visitor.ts";

export interface Step {
  predict?: unknown;
  solution?: { file: string; find: string; replace: string }[];
}

const read = (path: string): string => readFileSync(new URL(path, import.meta.url), "utf8");
export const readLesson = (path: string): string => read(`../../public/lessons/${path}`);
export const LESSONS: { folder: string; title: string }[] = JSON.parse(readLesson("index.json"));

export const band = (user: Visitor): Locator =>
  user.page.getByRole("region", { name: "Lesson", exact: true });
export const quiz = (user: Visitor): Locator => user.page.getByRole("group", { name: "Question" });
export const field = (user: Visitor, label: string): Locator => band(user).getByLabel(label, { exact: true });

/** The page has no answer key, so the tests keep their own: a line for each lesson. */
export function answersOf(folder: string): string[] {
  const line = read("lesson-answers.txt").match(new RegExp(`^${folder}: ?(.*)$`, "m"));
  return line?.[1]?.split(", ") ?? [];
}

export async function answer(user: Visitor, word: string): Promise<void> {
  if (/^\d+$/.test(word)) {
    await user.page.getByLabel("Your answer").fill(word);
    await user.click("Answer");
  } else {
    await user.page.locator(`[data-answer=${JSON.stringify(word)}]`).click();
    await user.settle();
  }
}

/** Types over all the text of the open file. */
export async function retype(user: Visitor, text: string): Promise<void> {
  await user.editor.focus();
  await user.page.keyboard.press("ControlOrMeta+a");
  await user.page.keyboard.insertText(text);
  await user.settle();
}

/** The text of the open file, which must be short enough to be drawn whole. */
export async function textOf(user: Visitor): Promise<string> {
  return (await user.editor.locator(".cm-line").allTextContents()).join("\n");
}

export async function says(user: Visitor, text: string | RegExp): Promise<void> {
  await band(user).getByText(text).waitFor();
}

export async function isAtStep(user: Visitor, number: number): Promise<void> {
  await user.page.getByRole("button", { name: `Step ${number}`, pressed: true }).waitFor();
}

export async function answerRightly(user: Visitor, word: string): Promise<void> {
  await answer(user, word);
  await says(user, "Right.");
}

export async function answerWrongly(user: Visitor, word: string): Promise<void> {
  await answer(user, word);
  await quiz(user).getByText("Not quite.").waitFor();
}

export async function showSolution(user: Visitor): Promise<void> {
  await user.click("Give me a hint", "Show the solution");
  await says(user, "Fixed.");
}

/** In the form, makes the step ask how many resources are created. */
export async function askCount(user: Visitor): Promise<void> {
  await user.click("Predict");
  await field(user, "Question").selectOption("How many have an action");
  await field(user, "Action").fill("create");
}

/** In the form, makes the step a Fix whose goal is that `address` has this action. */
export async function askForFix(user: Visitor, address: string, action = "create"): Promise<void> {
  await user.click("Fix");
  await field(user, "Address").fill(address);
  await field(user, "Wanted result").selectOption(action);
}

/** Opens the form, on a new lesson or on the one that is open. */
export async function write(user: Visitor): Promise<void> {
  await user.click("Lessons", /^(Make a|Edit this) lesson/);
}
