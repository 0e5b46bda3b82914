-- +goose Up

-- A document holds a webhook's settings, its secret, its cursor in the feed and its deliveries. It is only
-- ever read and written whole, so it is json, which is cheaper to store than jsonb.
CREATE TABLE webhooks (
    id       text COLLATE "C" PRIMARY KEY,
    document json NOT NULL
);
