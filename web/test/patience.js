/** Retries a check until it passes, since the page answers a moment after each action. */
export async function eventually(check) {
  for (const deadline = Date.now() + 45_000; ;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 40));
    }
  }
}
