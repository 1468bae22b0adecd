// What the page and a worker say to each other.

export type Order = { id: number; args: string[]; changes: [path: string, contents: Blob | null][] } &
    /** With `isStreamed`, its output is also sent piece by piece. */
    (
        | { kind: "run"; isStreamed: boolean }
        /** To a command that stays, which is started anew if `args` or `session` have changed. */
        | { kind: "tell"; session: number; message: string }
    );

export interface Outcome {
    status: number;
    output: Uint8Array<ArrayBuffer>;
    errors: string;
    written: [path: string, contents: Blob][];
}

export type News = { id: number } & (
    { outcome: Outcome } | { progress: string } | { piece: Uint8Array<ArrayBuffer> } | { crash: string }
);
