/** The catalogue's name for a model: `claude-4.6-sonnet-medium-thinking` is `claude-sonnet-4-6`. */
export function catalogueName(model: string | undefined): string | undefined {
  return model
    ?.replace(/-(thinking|none|minimal|low|medium|high|xhigh)(?=-|$)/g, '')
    .replace(
      /^claude-([\d.]+)-(opus|sonnet|haiku)/,
      (_, version: string, family: string) => `claude-${family}-${version.replace('.', '-')}`,
    );
}
