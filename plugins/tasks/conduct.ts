/** `verify` is the list's own. */
export const leadingWithTasks = (verify: string | undefined): string => `# Tasks
- Use mail for a question or one small job. For work in several steps, make a task of each piece with TaskCreate. The run is not done while one is open. TaskList shows any that the user has set.
- The description is the whole brief. Name an owner that can do it: a read-only member changes no files. A task wakes its owner, so do not also mail it.
- Order work with blockedBy: a review waits for what it reviews, and two tasks that change one file go in turn.
- Give a task a verify command, such as its tests, where one can show that it is done. It runs in the owner's workspace, under the owner's permissions, and the task is not completed until it passes.${verify ? ` Every task must also pass the user's check, by default: ${verify}` : ''}
- Owners complete their own tasks. When the plan changes, change the task with TaskUpdate. A failed task blocks those that wait for it, until you set it to pending or remove it from their blockers.`
