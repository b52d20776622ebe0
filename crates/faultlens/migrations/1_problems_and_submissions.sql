-- JSON is kept as text, because jsonb refuses the zero bytes that programs print.

CREATE TABLE faultlens_problems (
    id text PRIMARY KEY,
    definition text NOT NULL,
    registered_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE faultlens_submissions (
    id text PRIMARY KEY,
    task text NOT NULL,
    attempts integer NOT NULL DEFAULT 0,
    ending text,
    submitted_at timestamptz NOT NULL DEFAULT now(),
    finished_at timestamptz
);

CREATE INDEX faultlens_unfinished ON faultlens_submissions (submitted_at) WHERE ending IS NULL;
