export interface paths {
    "/api/check": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Look for errors in the text, without running it */
        post: operations["check"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/info": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** What this server offers */
        get: operations["info"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/judge/problems/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Register a problem, or replace the one with this id */
        put: operations["register"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/judge/submissions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Queue a submission to a registered problem */
        post: operations["submit"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/judge/submissions/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** How far a submission has got, and then what its author may be told */
        get: operations["poll"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/judge/submissions/{id}/diagnosis": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The whole diagnosis of a failing submission; it shows hidden tests, so it is for staff */
        get: operations["diagnosis"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/locate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Run the tests, rank the lines and look for a fix */
        post: operations["locate"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/locate/stream": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** The same, with progress and each test's verdict as it comes */
        post: operations["locate_stream"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/problems/take": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Collect the problems that Competitive Companion has delivered; each is given out once */
        post: operations["take_problems"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/projects/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A bundled example, or a program in the served folder, with its tests */
        get: operations["project"];
        /** Write a program in the served folder */
        put: operations["save"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** @description A word that a language model doubts. */
        Candidate: components["schemas"]["Place"] & {
            /** Format: double */
            probability: number;
            suggestion: string;
            word: string;
        };
        /** @description The text at a place is to become `text`. */
        Change: components["schemas"]["Place"] & {
            text: string;
        };
        CheckRequest: {
            effort?: components["schemas"]["Effort"] | null;
            /** @description The program, then the files that it draws in. */
            files: components["schemas"]["SourceText"][];
            /** @description The project of which `files` are a version. */
            project?: string | null;
            /** @description If false, compile errors come sooner, with no fix. */
            repair?: boolean | null;
        };
        Diagnosis: {
            /** @description Whether scores are chances, and not the values of a formula. */
            calibrated: boolean;
            /** @description From `check`. */
            candidates?: components["schemas"]["Candidate"][] | null;
            /**
             * Format: double
             * @description From `check`: the chance that the program has an error.
             */
            error_probability?: number | null;
            /** @description The compiler's errors, in its order. */
            errors: components["schemas"]["Finding"][];
            /** @description The separate faults that `fix`, or else `partial_fix`, mends, the likeliest first. */
            faults: components["schemas"]["Finding"][];
            fix?: components["schemas"]["Fix"] | null;
            functions: components["schemas"]["FunctionSummary"][];
            /** @description Facts about the whole run, such as output that differs from one run to the next. */
            notes: string[];
            partial_fix?: components["schemas"]["PartialFix"] | null;
            /** @description The method that ranked the lines. */
            ranker: string;
            /** @description One entry a line, best first. */
            ranking: components["schemas"]["Suspect"][];
            /** Format: int32 */
            schema: number;
            tests: components["schemas"]["TestResult"][];
            verdict: components["schemas"]["Verdict"];
        };
        /** @description The first place where two outputs part. Lines, words and characters count from 1. */
        Difference: {
            /** @description The same for the program's output. */
            actual?: string | null;
            /**
             * Format: int32
             * @description The first character of `expected` and `actual` that differs.
             */
            column: number;
            /** @description That line of the expected output, cut around the difference; absent if it has no such line. */
            expected?: string | null;
            /** Format: int32 */
            line: number;
            /** Format: int32 */
            word: number;
        };
        /** @enum {string} */
        Effort: "quick" | "normal" | "deep";
        Example: {
            actual: string;
            arguments: string[];
            expected: string;
            input: string;
            /** @description What the program did on it. */
            steps: string[];
        };
        /** @description How one test fails. Long texts are cut short. */
        Failure: {
            actual: string;
            /** @description From the wrong output or the crash, back through the values that led to it. */
            chain: components["schemas"]["Finding"][];
            difference?: components["schemas"]["Difference"] | null;
            /** @description How the run ended, in plain words, if not with exit status 0. */
            ending?: string | null;
            expected?: string | null;
            input: string;
            /** @description `actual` in pieces, each with the place that printed it. */
            printed: components["schemas"]["Printed"][];
            /** @description For a crash or a hang: where it was, then the calls that led there. */
            stack: components["schemas"]["Finding"][];
        };
        /** @description What the author of a submission may be shown. */
        Feedback: {
            errors: string[];
            /** @description A unified diff. */
            fix?: string | null;
            /** @description Whether there is a fix that would give away too much. */
            fix_withheld: boolean;
            /** Format: double */
            mark: number;
            /** Format: double */
            out_of: number;
            /** @description Where to look, the likeliest place first. */
            pointers: components["schemas"]["Pointer"][];
            tests: components["schemas"]["TestFeedback"][];
            verdict: components["schemas"]["Verdict"];
        };
        /** @description Something said about a place. */
        Finding: components["schemas"]["Place"] & {
            message: string;
        };
        Fix: {
            /** @description The same changes, in order, for editors. */
            changes: components["schemas"]["Change"][];
            /** @description A unified diff. */
            patch: string;
            /** @description The diff's bytes, where they are not UTF-8. */
            patch_base64?: string | null;
        };
        /** @description The second paper's summary of a snippet. */
        FunctionSummary: components["schemas"]["Place"] & {
            /** Format: int32 */
            green: number;
            /** Format: int32 */
            most_suspicious_line: number;
            name: string;
            /** Format: int32 */
            orange: number;
            /**
             * Format: double
             * @description From 0 to 1: the chance that none of its lines is faulty.
             */
            quality: number;
            /** Format: int32 */
            red: number;
        };
        Info: {
            /**
             * Format: int32
             * @description Where Competitive Companion may deliver problems.
             */
            companion_port?: number | null;
            folder?: string | null;
            languages: components["schemas"]["LanguageInfo"][];
            /** @description The served folder's programs, then the examples. */
            projects: components["schemas"]["ProjectName"][];
            version: string;
        };
        LanguageInfo: {
            /** @description Of file names, without the dot; the usual one first. */
            extensions: string[];
            name: string;
        };
        /**
         * @description Each level adds to the one before.
         * @enum {string}
         */
        Level: "verdict" | "function" | "line" | "reason" | "fix";
        /** @description One line of a streamed answer. The last is `done` or `error`. */
        LocateEvent: {
            /** @enum {string} */
            event: "stage";
            name: string;
        } | {
            /** @enum {string} */
            event: "tested";
            name: string;
            verdict: components["schemas"]["Verdict"];
        } | {
            diagnosis: components["schemas"]["Diagnosis"];
            /** @enum {string} */
            event: "done";
            outcome: string;
        } | {
            error: string;
            /** @enum {string} */
            event: "error";
        };
        LocateRequest: {
            effort?: components["schemas"]["Effort"] | null;
            /** @description The program, then the files that it draws in. */
            files: components["schemas"]["SourceText"][];
            /** Format: double */
            float_tolerance?: number | null;
            ignore_exit_code?: boolean | null;
            /**
             * Format: double
             * @description Memory for one test.
             */
            memory_limit_mb?: number | null;
            /** @description The project of which `files` are a version. Its limits and its way of comparing outputs apply. */
            project?: string | null;
            ranker?: string | null;
            /** @description The text of a correct solution. */
            reference?: string | null;
            tests: components["schemas"]["TestRequest"][];
            /**
             * Format: double
             * @description CPU time for one test.
             */
            time_limit_ms?: number | null;
        };
        PartialFix: components["schemas"]["Fix"] & {
            /** @description What it achieves, such as "5 of 6 failing tests then pass". */
            message: string;
        };
        /** @description A span as people and editors count: lines and characters from 1, the end not included. */
        Place: {
            /** Format: int32 */
            column: number;
            /** Format: int32 */
            end_column: number;
            /** Format: int32 */
            end_line: number;
            file: string;
            /** Format: int32 */
            line: number;
        };
        Pointer: {
            file: string;
            function?: string | null;
            hint?: string | null;
            /** @description Whether it is more likely faulty than not. */
            is_likely: boolean;
            /** Format: int32 */
            line?: number | null;
            reasons: string[];
        };
        Printed: {
            file: string;
            /** Format: int32 */
            line: number;
            text: string;
        };
        /** @description A problem, in the extension's own form. */
        Problem: {
            interactive?: boolean;
            /**
             * Format: double
             * @description Megabytes.
             */
            memoryLimit?: number | null;
            name: string;
            tests: components["schemas"]["Sample"][];
            /**
             * Format: double
             * @description Milliseconds.
             */
            timeLimit?: number | null;
        };
        ProblemRequest: {
            feedback?: components["schemas"]["Level"] | null;
            /** Format: double */
            float_tolerance?: number | null;
            ignore_exit_code?: boolean | null;
            /**
             * Format: double
             * @description Memory for one test.
             */
            memory_limit_mb?: number | null;
            /**
             * Format: double
             * @description The mark for passing every test; 100 if absent.
             */
            points?: number | null;
            /** @description The tests that authors may see, beside the samples. `*` stands for any text. */
            public?: string[] | null;
            /** @description Correct solutions, one file each. */
            references?: components["schemas"]["SourceText"][] | null;
            /** @description Files, such as a driver or a header, to build with each submission. */
            supplied?: components["schemas"]["SourceText"][] | null;
            /** @description Each with `input` and `expected`. */
            tests: components["schemas"]["TestRequest"][];
            /**
             * Format: double
             * @description CPU time for one test.
             */
            time_limit_ms?: number | null;
            /** @description The last that names a test counts; the others weigh 1. */
            weights?: components["schemas"]["Weight"][] | null;
        };
        /** @description A program that the server holds, with its tests. */
        Project: {
            files: components["schemas"]["SourceText"][];
            id: string;
            /** @description Why its tests could not be read. */
            note?: string | null;
            tests: components["schemas"]["StoredTest"][];
            writable: boolean;
        };
        ProjectName: {
            id: string;
            name: string;
        };
        Reason: {
            kind: components["schemas"]["ReasonKind"];
            message: string;
        };
        /** @enum {string} */
        ReasonKind: "confirmed_edit" | "experiment" | "runtime_fault" | "stack" | "endless_loop" | "provenance" | "slice" | "spectrum" | "predicate" | "compiler_warning" | "compile_error" | "surprise";
        Refusal: {
            /** @description What went wrong, in words for the user. */
            error: string;
        };
        Registered: {
            id: string;
            tests: number;
        };
        Sample: {
            input: string;
            output: string;
        };
        SaveRequest: {
            /** @description The files as they were read. A file that has changed since is not overwritten. */
            base: components["schemas"]["SourceText"][];
            files: components["schemas"]["SourceText"][];
        };
        /** @enum {string} */
        Severity: "red" | "orange" | "green";
        SourceText: {
            /** @description A relative path. The first file's extension chooses the language. */
            path: string;
            text: string;
        };
        StoredTest: {
            args: string;
            expected?: string | null;
            input: string;
            name: string;
            /** @description Whether these texts are less than the test, which is long or is not UTF-8. */
            partial: boolean;
        };
        SubmissionRequest: {
            files: components["schemas"]["SourceText"][];
            /** @description The id under which it was registered. */
            problem: string;
        };
        /** @enum {string} */
        SubmissionState: "queued" | "running" | "done" | "failed";
        SubmissionStatus: {
            /**
             * Format: int32
             * @description How many times a worker has taken it.
             */
            attempts: number;
            /** @description Once `failed`: why faultlens could not do the job. */
            error?: string | null;
            feedback?: components["schemas"]["Feedback"] | null;
            id: string;
            state: components["schemas"]["SubmissionState"];
        };
        Suspect: components["schemas"]["Place"] & {
            /** @description The strongest first. */
            reasons: components["schemas"]["Reason"][];
            /** Format: double */
            score: number;
            severity: components["schemas"]["Severity"];
        };
        TestFeedback: {
            example?: components["schemas"]["Example"] | null;
            /** @description A hidden test has only a number. */
            name: string;
            verdict: components["schemas"]["Verdict"];
            /** Format: double */
            worth: number;
        };
        TestRequest: {
            /** @description Arguments, quoted as in a shell. */
            args?: string | null;
            /** @description If absent, it comes from the reference; with none, only a crash or a hang fails the test. */
            expected?: string | null;
            /** @description Standard input. If absent, this is the project's test of that name. */
            input?: string | null;
            /** @description Its number, if absent. */
            name?: string | null;
        };
        TestResult: {
            failure?: components["schemas"]["Failure"] | null;
            /** @description The lines of the first file that this test ran. Left empty past the first few hundred tests. */
            lines: number[];
            /** @description Whether faultlens made this input up, by shrinking or by comparing with a reference. */
            made_up: boolean;
            name: string;
            verdict: components["schemas"]["Verdict"];
        };
        /** @enum {string} */
        Verdict: "accepted" | "wrong_answer" | "runtime_error" | "time_limit" | "memory_limit" | "output_limit" | "compile_error" | "correct" | "incorrect";
        Weight: {
            tests: string;
            /** Format: double */
            weight: number;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    check: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CheckRequest"];
            };
        };
        responses: {
            /** @description The diagnosis */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Diagnosis"];
                };
            };
            /**
             * @description 400 not JSON; 401 no token; 403 a foreign Host or Origin; 404 no such thing; 408 a slow body;
             *     409 the file changed; 413 too large; 415 not `application/json`; 422 the job cannot be done;
             *     429 the queue is full
             */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
            /** @description 500 faultlens failed; 503 the work passed the server's time limit, or the database is away */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    info: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Its languages and projects */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Info"];
                };
            };
            /**
             * @description 400 not JSON; 401 no token; 403 a foreign Host or Origin; 404 no such thing; 408 a slow body;
             *     409 the file changed; 413 too large; 415 not `application/json`; 422 the job cannot be done;
             *     429 the queue is full
             */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
            /** @description 500 faultlens failed; 503 the work passed the server's time limit, or the database is away */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    register: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description Up to 100 letters, digits or any of `-_.` */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ProblemRequest"];
            };
        };
        responses: {
            /** @description It is registered */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Registered"];
                };
            };
            /**
             * @description 400 not JSON; 401 no token; 403 a foreign Host or Origin; 404 no such thing; 408 a slow body;
             *     409 the file changed; 413 too large; 415 not `application/json`; 422 the job cannot be done;
             *     429 the queue is full
             */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
            /** @description 500 faultlens failed; 503 the work passed the server's time limit, or the database is away */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    submit: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SubmissionRequest"];
            };
        };
        responses: {
            /** @description It is queued */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SubmissionStatus"];
                };
            };
            /**
             * @description 400 not JSON; 401 no token; 403 a foreign Host or Origin; 404 no such thing; 408 a slow body;
             *     409 the file changed; 413 too large; 415 not `application/json`; 422 the job cannot be done;
             *     429 the queue is full
             */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
            /** @description 500 faultlens failed; 503 the work passed the server's time limit, or the database is away */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    poll: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Its state */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SubmissionStatus"];
                };
            };
            /**
             * @description 400 not JSON; 401 no token; 403 a foreign Host or Origin; 404 no such thing; 408 a slow body;
             *     409 the file changed; 413 too large; 415 not `application/json`; 422 the job cannot be done;
             *     429 the queue is full
             */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
            /** @description 500 faultlens failed; 503 the work passed the server's time limit, or the database is away */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    diagnosis: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The diagnosis */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Diagnosis"];
                };
            };
            /**
             * @description 400 not JSON; 401 no token; 403 a foreign Host or Origin; 404 no such thing; 408 a slow body;
             *     409 the file changed; 413 too large; 415 not `application/json`; 422 the job cannot be done;
             *     429 the queue is full
             */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
            /** @description 500 faultlens failed; 503 the work passed the server's time limit, or the database is away */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    locate: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["LocateRequest"];
            };
        };
        responses: {
            /** @description The diagnosis */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Diagnosis"];
                };
            };
            /**
             * @description 400 not JSON; 401 no token; 403 a foreign Host or Origin; 404 no such thing; 408 a slow body;
             *     409 the file changed; 413 too large; 415 not `application/json`; 422 the job cannot be done;
             *     429 the queue is full
             */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
            /** @description 500 faultlens failed; 503 the work passed the server's time limit, or the database is away */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    locate_stream: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["LocateRequest"];
            };
        };
        responses: {
            /** @description One event a line */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/x-ndjson": components["schemas"]["LocateEvent"];
                };
            };
            /**
             * @description 400 not JSON; 401 no token; 403 a foreign Host or Origin; 404 no such thing; 408 a slow body;
             *     409 the file changed; 413 too large; 415 not `application/json`; 422 the job cannot be done;
             *     429 the queue is full
             */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
            /** @description 500 faultlens failed; 503 the work passed the server's time limit, or the database is away */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    take_problems: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The oldest first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"][];
                };
            };
            /**
             * @description 400 not JSON; 401 no token; 403 a foreign Host or Origin; 404 no such thing; 408 a slow body;
             *     409 the file changed; 413 too large; 415 not `application/json`; 422 the job cannot be done;
             *     429 the queue is full
             */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
            /** @description 500 faultlens failed; 503 the work passed the server's time limit, or the database is away */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    project: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description Percent-encoded */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The project */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Project"];
                };
            };
            /**
             * @description 400 not JSON; 401 no token; 403 a foreign Host or Origin; 404 no such thing; 408 a slow body;
             *     409 the file changed; 413 too large; 415 not `application/json`; 422 the job cannot be done;
             *     429 the queue is full
             */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
            /** @description 500 faultlens failed; 503 the work passed the server's time limit, or the database is away */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    save: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description Percent-encoded */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SaveRequest"];
            };
        };
        responses: {
            /** @description The project as it now is */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Project"];
                };
            };
            /**
             * @description 400 not JSON; 401 no token; 403 a foreign Host or Origin; 404 no such thing; 408 a slow body;
             *     409 the file changed; 413 too large; 415 not `application/json`; 422 the job cannot be done;
             *     429 the queue is full
             */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
            /** @description 500 faultlens failed; 503 the work passed the server's time limit, or the database is away */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
}
